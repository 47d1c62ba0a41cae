package dev.pawl.domain.version;

import java.util.regex.Pattern;

/** The files in which apps keep credentials. */
public final class SecretFiles {
    private static final Pattern NAME = Pattern.compile("(?s)\\.(?:env.*|dev\\.vars.*|npmrc)");
    private static final Pattern EXAMPLE = Pattern.compile("(?s).*[._-](?:example|sample|template|dist)");

    private SecretFiles() {}

    /** Each such name starts with a dot, which is how the store narrows its search. */
    public static boolean mayHoldSecrets(String path) {
        return NAME.matcher(ProjectPaths.fileName(path)).matches();
    }

    /** The values of a file such as .env.example are placeholders, which an error should be able to show. */
    public static boolean isExample(String path) {
        return EXAMPLE.matcher(path).matches();
    }
}
