package dev.pawl.core;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.Reader;
import java.io.UncheckedIOException;
import java.nio.charset.CharacterCodingException;
import java.util.List;
import java.util.Optional;

/** Tells text from binary content, and keeps it short. */
public final class Texts {
    private Texts() {}

    /** The content as text, if it is UTF-8 with no NUL, so that the text gives back the same bytes. */
    public static Optional<String> of(byte[] content) {
        return isText(new ByteArrayInputStream(content)) ? Optional.of(new String(content, UTF_8)) : Optional.empty();
    }

    /** Reads only as far as the first sign that it is not. */
    public static boolean isText(InputStream content) {
        Reader text = new InputStreamReader(content, UTF_8.newDecoder());
        char[] buffer = new char[4096];
        try {
            for (int count = text.read(buffer); count >= 0; count = text.read(buffer)) {
                for (int at = 0; at < count; at++) {
                    if (buffer[at] == 0) {
                        return false;
                    }
                }
            }
            return true;
        } catch (CharacterCodingException _) {
            return false;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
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
