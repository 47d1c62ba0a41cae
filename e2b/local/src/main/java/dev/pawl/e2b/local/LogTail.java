package dev.pawl.e2b.local;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** Reads the end of a log, where a program that failed says why. */
public final class LogTail {
    private static final int MAX_BYTES = 16_384;
    private static final int MAX_LINES = 20;

    private LogTail() {}

    /** Empty if the log cannot be read, which must not hide the failure that is being reported. */
    public static List<String> of(Path log) {
        try (InputStream content = Files.newInputStream(log)) {
            content.skipNBytes(Math.max(0, Files.size(log) - MAX_BYTES));
            List<String> lines = new String(content.readNBytes(MAX_BYTES), UTF_8)
                    .lines()
                    .filter(line -> !line.isBlank())
                    .toList();
            return lines.subList(Math.max(0, lines.size() - MAX_LINES), lines.size());
        } catch (IOException unreadable) {
            return List.of();
        }
    }
}
