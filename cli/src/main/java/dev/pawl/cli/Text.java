package dev.pawl.cli;

import java.util.Locale;
import java.util.regex.Pattern;

/** Text for a terminal. */
public final class Text {
    private static final Pattern CONTROLS = Pattern.compile("\\e\\[[0-?]*[ -/]*[@-~]|[\\p{Cc}&&[^\\n\\t]]");

    private Text() {}

    /** Drops escape sequences and control characters, so that a project's output cannot drive the terminal. */
    public static String printable(String text) {
        return CONTROLS.matcher(text).replaceAll("");
    }

    public static String duration(long millis) {
        return millis < 1000 ? millis + " ms" : String.format(Locale.ROOT, "%.1f s", millis / 1000.0);
    }
}
