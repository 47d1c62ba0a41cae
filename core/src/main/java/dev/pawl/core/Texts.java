package dev.pawl.core;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Arrays;
import java.util.List;
import java.util.Optional;

/** Tells text from binary content, and keeps it short. */
public final class Texts {
    private Texts() {}

    /** The content as text, if it is UTF-8 with no NUL, so that the text gives back the same bytes. */
    public static Optional<String> of(byte[] content) {
        String text = new String(content, UTF_8);
        return text.indexOf(0) < 0 && Arrays.equals(text.getBytes(UTF_8), content)
                ? Optional.of(text)
                : Optional.empty();
    }

    /** The start of a text, and an ellipsis if there was more. It splits no surrogate pair. */
    public static String shorten(String text, int limit) {
        if (text.length() <= limit) {
            return text;
        }
        return text.substring(0, Character.isHighSurrogate(text.charAt(limit - 1)) ? limit - 1 : limit) + "…";
    }

    /** A list for a message, with the number of those that it leaves out. */
    public static String firstFew(List<String> names) {
        int shown = Math.min(names.size(), 10);
        return String.join(", ", names.subList(0, shown))
                + (shown < names.size() ? " and " + (names.size() - shown) + " more" : "");
    }
}
