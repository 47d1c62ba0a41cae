package dev.pawl.core.tools;

/** The text of a result. It stays small enough for a model's context, and says wherever it leaves something out. */
final class ToolText {
    static final int MAX_CHARS = 30_000;
    static final int MAX_LINE_CHARS = 2000;

    private final StringBuilder text = new StringBuilder();
    private boolean cut;

    /** Adds a line of Pawl's own, which is short. */
    ToolText line(String line) {
        text.append(line).append('\n');
        return this;
    }

    /** Adds text of any length. Past {@code max}, it keeps the start and the end. */
    ToolText clipped(String any, int max) {
        if (any.length() <= max) {
            return line(any);
        }
        cut = true;
        String start = slice(any, 0, max / 2);
        String end = slice(any, any.length() - max / 2, any.length());
        return line(start + "[… " + (any.length() - start.length() - end.length()) + " characters left out …]" + end);
    }

    /** Adds one of many lines, unless the text is full. */
    boolean offer(String line) {
        if (text.length() + Math.min(line.length(), MAX_LINE_CHARS) > MAX_CHARS) {
            return false;
        }
        clipped(line, MAX_LINE_CHARS);
        return true;
    }

    /** Says what is left out, and how to get it. */
    ToolText leftOut(String note) {
        cut = true;
        return line("[" + note + "]");
    }

    boolean isCut() {
        return cut;
    }

    String text() {
        return text.substring(0, Math.max(0, text.length() - 1));
    }

    /** A part of a text that splits no surrogate pair. */
    static String slice(String text, int from, int to) {
        int start = from < to && Character.isLowSurrogate(text.charAt(from)) ? from + 1 : from;
        int end = start < to && Character.isHighSurrogate(text.charAt(to - 1)) ? to - 1 : to;
        return text.substring(start, end);
    }
}
