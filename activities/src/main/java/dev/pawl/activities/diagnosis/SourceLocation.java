package dev.pawl.activities.diagnosis;

import static java.util.Objects.requireNonNull;

import com.google.re2j.Matcher;
import com.google.re2j.Pattern;
import dev.pawl.domain.build.SandboxLayout;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A place in the project's own source that an error points at. */
record SourceLocation(String file, @Nullable Integer line) {
    private static final String IN_PROJECT = "(?:file://)?" + SandboxLayout.PROJECT + "/[^:]+";
    private static final String LINE = ":(\\d{1,7})\\b";

    private static final List<Pattern> WITH_LINE = List.of(
            Pattern.compile("(" + IN_PROJECT + ")" + LINE),
            // A frame of Next.js or Nuxt, a code frame's title, esbuild, and the title of an error of Next.js.
            Pattern.compile("^\\s*at (?:[^(]* \\(|[\\w<>.$]+ )?([^:]+)" + LINE),
            Pattern.compile("[─-]\\[ ?([^:]+)" + LINE),
            Pattern.compile("^\\s*([^:]+)" + LINE + ":\\d+:(?: ERROR|$)"),
            Pattern.compile("^\\s*(?:⨯ )?(\\./[^:]+)" + LINE),
            Pattern.compile("^\\s*File: ([^:]+)" + LINE));
    private static final List<Pattern> WITHOUT_LINE = List.of(
            Pattern.compile("(?:imported from|^-|File:|failed to load config from) '?(" + IN_PROJECT + "\\w)"),
            Pattern.compile("Failed to load (next\\.config\\.\\w+)"),
            Pattern.compile("^\\s*⨯ (\\./.+)"));
    private static final Pattern NOT_SOURCE =
            Pattern.compile("^(?:/|\\.\\./|<)|(?:^|/)(?:node_modules|\\.next|\\.nuxt)/|\\.timestamp-|^[^.]*$");

    /** The first place with a line, or else the first file. */
    static Optional<SourceLocation> in(List<String> lines) {
        return first(lines, WITH_LINE).or(() -> first(lines, WITHOUT_LINE));
    }

    private static Optional<SourceLocation> first(List<String> lines, List<Pattern> patterns) {
        return lines.stream()
                .flatMap(line -> patterns.stream().map(pattern -> pattern.matcher(line)))
                .filter(Matcher::find)
                .map(SourceLocation::of)
                .filter(location -> !NOT_SOURCE.matcher(location.file).find())
                .findFirst();
    }

    private static SourceLocation of(Matcher match) {
        String path = requireNonNull(match.group(1));
        String file = LogText.relative(path.startsWith("file:") ? Specifiers.decode(path) : path);
        return new SourceLocation(
                file.replaceFirst("^\\./", "").replaceFirst("\\?.*", ""),
                match.groupCount() > 1 ? Integer.valueOf(match.group(2)) : null);
    }
}
