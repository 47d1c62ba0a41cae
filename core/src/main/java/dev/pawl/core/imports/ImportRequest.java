package dev.pawl.core.imports;

import org.jspecify.annotations.Nullable;

/** A starting point: either {@code gitUrl} with its {@code ref}, or {@code project} with its {@code version}. */
public record ImportRequest(
        @Nullable String gitUrl,
        @Nullable String ref,
        @Nullable String project,
        @Nullable Integer version,
        @Nullable String subfolder,
        @Nullable Boolean build,
        @Nullable String message) {
    /** Leaves out the URL, which can hold a token. */
    @Override
    public String toString() {
        return "ImportRequest";
    }
}
