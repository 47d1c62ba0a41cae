package dev.pawl.dev;

/** How to reach a running stack. This is what dev.json holds. */
public record DevInfo(
        long pid,
        String apiUrl,
        String apiKey,
        String temporalAddress,
        String temporalUiUrl,
        String e2bApiUrl,
        String e2bApiKey) {

    @Override
    public String toString() {
        return "Pawl at " + apiUrl;
    }
}
