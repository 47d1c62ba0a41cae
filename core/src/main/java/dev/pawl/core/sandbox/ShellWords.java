package dev.pawl.core.sandbox;

/** Keeps text as text in a script. */
public final class ShellWords {
    private ShellWords() {}

    public static String quote(String word) {
        return "'" + word.replace("'", "'\\''") + "'";
    }
}
