package dev.pawl.domain.build;

import org.jspecify.annotations.Nullable;

/** Names a place in the source. */
public final class Places {
    private Places() {}

    /** Such as " in src/App.tsx:12", to go inside a sentence. Empty if there is no file. */
    public static String in(@Nullable String file, @Nullable Integer line) {
        return file == null ? "" : " in " + file + (line == null ? "" : ":" + line);
    }
}
