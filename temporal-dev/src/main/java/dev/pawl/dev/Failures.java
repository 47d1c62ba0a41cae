package dev.pawl.dev;

import dev.pawl.e2b.local.LogTail;
import java.nio.file.Path;
import java.util.List;

/** Words a failure for the terminal. */
final class Failures {
    private Failures() {}

    static String withLog(String cause, Path log) {
        List<String> lines = LogTail.of(log);
        return lines.isEmpty() ? cause : cause + "\nThe end of " + log + ":\n  " + String.join("\n  ", lines);
    }
}
