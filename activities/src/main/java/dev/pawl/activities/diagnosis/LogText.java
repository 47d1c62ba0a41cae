package dev.pawl.activities.diagnosis;

import static dev.pawl.core.Texts.shorten;
import static java.util.stream.Collectors.joining;

import com.google.re2j.Matcher;
import com.google.re2j.Pattern;
import dev.pawl.domain.build.SandboxLayout;
import java.util.List;
import java.util.Optional;

/** A terminal's output as plain text. */
public final class LogText {
    private static final int WINDOW_CHARS = 64 * 1024;
    private static final int MAX_LINE_CHARS = 600;
    private static final int MAX_EXCERPT_LINES = 40;
    private static final int MAX_EXCERPT_CHARS = 4000;

    private static final Pattern CONTROL = Pattern.compile("\\x1b(?:\\[[0-?]*[ -/]*[@-~]"
            + "|\\][^\\x07\\x1b\\n]*(?:\\x07|\\x1b\\\\)|[ -/]*[0-~])?|[\\x00-\\x08\\x0b\\x0c\\x0e-\\x1f\\x7f]");
    private static final Pattern NOISE = Pattern.compile("^(?:npm (?:error|ERR!))?\\s*at (?:.*(?:node:|node_modules/)"
            + "|ignore-listed)|^npm (?:error|ERR!)\\s*$|^npm (?:warn deprecated|notice)|A complete log of this run"
            + "|^Node\\.js v|^info Visit |^Progress: resolved");

    private LogText() {}

    /** The text without escape sequences and control characters. A line that was redrawn keeps its last state. */
    public static String clean(String text) {
        String[] lines = text.split("\n", -1);
        for (int i = 0; i < lines.length; i++) {
            String plain = lines[i].chars().anyMatch(Character::isISOControl)
                    ? CONTROL.matcher(lines[i]).replaceAll("")
                    : lines[i];
            String[] states = plain.split("\r");
            lines[i] = states.length == 0 ? "" : states[states.length - 1];
        }
        return String.join("\n", lines);
    }

    /** The clean lines of the end of a log, each cut to a length that is worth reading. */
    public static List<String> lines(String log) {
        return clean(log.substring(Math.max(0, log.length() - WINDOW_CHARS)))
                .lines()
                .map(line -> shorten(line, MAX_LINE_CHARS))
                .toList();
    }

    /** The first of these lines that say something. */
    static String head(List<String> lines) {
        return shorten(telling(lines).stream().limit(MAX_EXCERPT_LINES).collect(joining("\n")), MAX_EXCERPT_CHARS);
    }

    /** The last lines of a log that say something. */
    public static String ending(String log) {
        return tail(lines(log));
    }

    /** The last of these lines that say something. */
    public static String tail(List<String> lines) {
        List<String> telling = telling(lines);
        int from = telling.size();
        int room = MAX_EXCERPT_CHARS;
        while (from > 0
                && telling.size() - from < MAX_EXCERPT_LINES
                && telling.get(from - 1).length() < room) {
            room -= telling.get(--from).length() + 1;
        }
        return String.join("\n", telling.subList(from, telling.size()));
    }

    private static List<String> telling(List<String> lines) {
        return lines.stream()
                .filter(line -> !line.isBlank() && !NOISE.matcher(line).find())
                .map(LogText::relative)
                .toList();
    }

    /** The text with the project's paths as its author knows them. */
    public static String relative(String text) {
        return text.replace("file://" + SandboxLayout.PROJECT + "/", "").replace(SandboxLayout.PROJECT + "/", "");
    }

    /** The first match in the first line that has one. */
    static Optional<Matcher> first(List<String> lines, Pattern pattern) {
        return lines.stream().map(pattern::matcher).filter(Matcher::find).findFirst();
    }

    /** What the first match captured, whichever of the pattern's alternatives it was. */
    static Optional<String> captured(List<String> lines, Pattern pattern) {
        return first(lines, pattern).map(match -> {
            for (int group = 1; group <= match.groupCount(); group++) {
                if (match.group(group) != null) {
                    return match.group(group);
                }
            }
            return match.group();
        });
    }
}
