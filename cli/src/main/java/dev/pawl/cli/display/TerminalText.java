package dev.pawl.cli.display;

import java.time.Instant;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Text for a terminal. */
public final class TerminalText {
    /** The marks that reorder the text around them. */
    private static final String DIRECTIONS = "\\u202A-\\u202E\\u2066-\\u2069";

    private static final Pattern CONTROLS = Pattern.compile("\\e\\[[0-?]*[ -/]*[@-~]|\\e\\][^\\a\\e\\n]*(?:\\a|\\e\\\\)"
            + "|\\r(?!\\n)|[\\p{Cc}&&[^\\r\\n\\t]]|[" + DIRECTIONS + "]");
    private static final Pattern CONTROLS_THAT_JSON_ALLOWS = Pattern.compile("[\\x7F-\\x9F" + DIRECTIONS + "]");
    private static final int MOST_NAMES = 5;

    private TerminalText() {}

    /** Drops escape sequences and control characters, so that a project's output cannot drive the terminal. */
    public static String printable(String text) {
        return CONTROLS.matcher(text).replaceAll("");
    }

    /** The same JSON value, with no control character left unescaped. */
    static String printableJson(String json) {
        return CONTROLS_THAT_JSON_ALLOWS
                .matcher(json)
                .replaceAll(found -> "\\\\u%04X".formatted((int) found.group().charAt(0)));
    }

    static String oneLine(String text) {
        return printable(text).strip().replaceAll("\\s*\\R\\s*|\\t", " ");
    }

    /** One line for each row, in columns that line up. */
    public static String table(List<List<String>> rows) {
        List<List<String>> cells = rows.stream()
                .map(row -> row.stream().map(TerminalText::oneLine).toList())
                .toList();
        int[] widths = new int[cells.stream().mapToInt(List::size).max().orElse(0)];
        for (List<String> row : cells) {
            for (int column = 0; column < row.size(); column++) {
                widths[column] = Math.max(widths[column], row.get(column).length());
            }
        }
        var table = new StringBuilder();
        for (List<String> row : cells) {
            var line = new StringBuilder();
            for (int column = 0; column < row.size(); column++) {
                String cell = row.get(column);
                line.append(cell).append(" ".repeat(widths[column] - cell.length() + 2));
            }
            table.append(line.toString().stripTrailing()).append('\n');
        }
        return table.toString();
    }

    /** The first few names, and how many more there are. */
    public static String some(Collection<String> names) {
        String first = names.stream().limit(MOST_NAMES).collect(Collectors.joining(", "));
        return names.size() <= MOST_NAMES ? first : first + " and " + (names.size() - MOST_NAMES) + " more";
    }

    /** One of the API's timestamps, in this machine's time zone. */
    public static String time(String timestamp) {
        return DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm:ss", Locale.ROOT)
                .format(Instant.parse(timestamp).atZone(ZoneId.systemDefault()));
    }

    public static String duration(long millis) {
        return millis < 1000 ? millis + " ms" : String.format(Locale.ROOT, "%.1f s", millis / 1000.0);
    }
}
