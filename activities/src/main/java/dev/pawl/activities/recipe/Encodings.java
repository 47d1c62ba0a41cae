package dev.pawl.activities.recipe;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.pawl.domain.build.Warning;
import dev.pawl.domain.version.SourceFiles;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/** Finds files that were saved in a way which the tools in a sandbox misread without a word. */
public final class Encodings {
    private static final List<String> READ_AS_UTF_8 =
            List.of(".env", ".env.local", ".env.development", ".env.development.local", ".gitignore");
    private static final int MOST_FILES = 50;
    private static final Pattern LONE_RETURN = Pattern.compile("\r[^\r\n]");

    private Encodings() {}

    public static List<Warning> warnings(SourceFiles files) {
        return files.namedAnyOf(READ_AS_UTF_8).stream()
                .limit(MOST_FILES)
                .flatMap(path -> files.read(path).flatMap(content -> misread(path, content)).stream())
                .map(message -> new Warning(Warning.Code.FILE_ENCODING, message))
                .toList();
    }

    /** Why the content is not UTF-8, as the rest of a sentence about its file. A comment may hold anything. */
    static Optional<String> notUtf8(byte[] content) {
        String text = new String(content, UTF_8);
        if (text.indexOf('\0') >= 0) {
            return Optional.of("is UTF-16, as Windows PowerShell writes it. Save it as UTF-8");
        }
        return text.lines().anyMatch(line -> !line.startsWith("#") && line.indexOf('\uFFFD') >= 0)
                ? Optional.of("has a letter in an older encoding, such as Windows-1252. Save it as UTF-8")
                : Optional.empty();
    }

    private static Optional<String> misread(String path, byte[] content) {
        return notUtf8(content)
                .or(() -> oddMarks(path, new String(content, UTF_8)))
                .map(problem -> path + " " + problem + ".");
    }

    private static Optional<String> oddMarks(String path, String text) {
        if (LONE_RETURN.matcher(text).find()) {
            return Optional.of("ends lines with CR alone. Save it with LF or CRLF");
        }
        // The start script takes the mark off those in the root.
        boolean keepsMark = text.startsWith("\uFEFF") && path.contains("/") && !path.endsWith("/.gitignore");
        return keepsMark
                ? Optional.of("starts with a byte order mark, which can hide its first variable. Save it without")
                : Optional.empty();
    }
}
