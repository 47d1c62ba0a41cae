package dev.pawl.core.tools;

import dev.pawl.domain.Limits;
import dev.pawl.domain.Refusal;
import java.util.BitSet;
import java.util.stream.Collectors;

/** An exact replacement in a text. A model never sees a file's line endings, so its own are fitted to the file's. */
record TextReplacement(String oldText, String newText, boolean everywhere) {
    String applyTo(String path, String text) {
        if (oldText.isEmpty() || oldText.equals(newText)) {
            throw Refusal.invalid("oldText must not be empty, and newText must differ from it.");
        }
        TextReplacement fitted = usesCrlf(text) ? new TextReplacement(crlf(oldText), crlf(newText), everywhere) : this;
        return fitted.replace(path, text);
    }

    /** The most characters that it can add to a text of this length. */
    long mostGrowth(long length) {
        return newText.length() * (everywhere ? length / Math.max(1, oldText.length()) : 1);
    }

    /** With mixed endings, the text as it was given comes first. */
    private boolean usesCrlf(String text) {
        return text.contains("\r\n")
                && (!text.replace("\r\n", "").contains("\n")
                        || occurrences(text, oldText).isEmpty());
    }

    private String replace(String path, String text) {
        BitSet starts = occurrences(text, oldText);
        if (starts.isEmpty()) {
            throw new Refusal(
                    Refusal.Code.EDIT_NO_MATCH,
                    path
                            + " does not contain oldText. Read the file again, and copy the text with its exact indentation and without line numbers.");
        }
        if (starts.cardinality() > 1 && !everywhere) {
            throw new Refusal(
                    Refusal.Code.EDIT_AMBIGUOUS,
                    "oldText is in " + path + " " + starts.cardinality() + " times, first at lines "
                            + starts.stream()
                                    .limit(5)
                                    .mapToObj(start -> lineOf(text, start))
                                    .collect(Collectors.joining(", "))
                            + ". Include more of the text around it, or set replaceAll.");
        }
        StringBuilder edited = new StringBuilder();
        int kept = 0;
        for (int start = starts.nextSetBit(0); start >= 0; start = starts.nextSetBit(kept)) {
            edited.append(text, kept, start).append(newText);
            kept = start + oldText.length();
            Limits.check(edited.length(), Limits.FILE_BYTES, "The size of the edited file so far");
        }
        return edited.append(text, kept, text.length()).toString();
    }

    /**
     * Where {@code part} starts, overlaps included. This is Knuth, Morris and Pratt's search: it runs under the
     * project's lock, and {@code indexOf} takes quadratic time on repetitive text.
     */
    private static BitSet occurrences(String text, String part) {
        int[] fallback = new int[part.length() + 1];
        for (int end = 1; end < part.length(); end++) {
            fallback[end + 1] = advance(part, fallback, fallback[end], part.charAt(end));
        }
        BitSet starts = new BitSet();
        int matched = 0;
        for (int at = 0; at < text.length(); at++) {
            matched = advance(part, fallback, matched, text.charAt(at));
            if (matched == part.length()) {
                starts.set(at + 1 - matched);
                matched = fallback[matched];
            }
        }
        return starts;
    }

    private static int advance(String part, int[] fallback, int matched, char next) {
        int length = matched;
        while (length > 0 && part.charAt(length) != next) {
            length = fallback[length];
        }
        return part.charAt(length) == next ? length + 1 : 0;
    }

    private static String lineOf(String text, int index) {
        return String.valueOf(
                1 + text.chars().limit(index).filter(c -> c == '\n').count());
    }

    private static String crlf(String text) {
        return text.replace("\r\n", "\n").replace("\n", "\r\n");
    }
}
