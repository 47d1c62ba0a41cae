package dev.pawl.domain.version;

import java.util.List;

/** The files in which apps keep credentials. */
public final class SecretFiles {
    public static final List<String> NAMES = List.of(
            ".env",
            ".env.local",
            ".env.development",
            ".env.development.local",
            ".env.production",
            ".env.production.local",
            ".env.staging",
            ".env.test",
            ".env.test.local",
            ".env.dev",
            ".env.prod",
            ".dev.vars",
            ".npmrc");

    private SecretFiles() {}

    /** Also true of names such as .env.example, whose values are not worth masking. */
    public static boolean mayHoldSecrets(String path) {
        String name = ProjectPaths.fileName(path);
        return name.startsWith(".env") || NAMES.contains(name);
    }
}
