package dev.pawl.cli.folder;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.util.function.Predicate;
import java.util.regex.Pattern;

/**
 * Knows a file that holds what Pawl printed, however it got there. To send one would give the API key away, or start
 * a build for each line that a build prints.
 */
public record OwnOutput(String project, String apiKey) implements Predicate<byte[]> {
    /** A shorter key could be in any file by chance. */
    private static final int SHORTEST_KEY = 16;

    @Override
    public boolean test(byte[] content) {
        String text = new String(content, ISO_8859_1);
        return (apiKey.length() >= SHORTEST_KEY && text.contains(apiKey))
                || (text.contains("Building version ")
                        && Pattern.compile("Building version [0-9]+ of " + Pattern.quote(project) + " \\(")
                                .matcher(text)
                                .find())
                || (text.contains("{\"project\":\"" + project + "\",\"version\":") && text.contains("\"workflowId\":"));
    }

    @Override
    public String toString() {
        return "OwnOutput[" + project + "]";
    }
}
