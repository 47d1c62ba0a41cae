package dev.pawl.domain.command;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.pawl.domain.Refusal;
import java.text.Normalizer;
import java.time.Instant;
import java.util.regex.Pattern;

/** An upload, which the workspace has in its attachments folder. */
public record Attachment(String name, String mediaType, long size, String sha256, Instant createdAt) {
    public static final int MAX_COUNT = 200;
    public static final long MAX_TOTAL_BYTES = 256L << 20;

    private static final int NAME_BYTES = 255;

    /** Format characters can make a name look like another. A first hyphen would read as an option. */
    private static final Pattern SAFE_NAME = Pattern.compile("(?![-.\\s])[^/\\\\\\p{Cc}\\p{Cf}\\p{Cs}]+");

    /** The name with its accents composed, as they are typed and unlike how macOS stores them. */
    public static String checkName(String name) {
        String composed = Normalizer.normalize(name, Normalizer.Form.NFC);
        if (composed.getBytes(UTF_8).length > NAME_BYTES
                || !SAFE_NAME.matcher(composed).matches()) {
            throw new Refusal(
                    Refusal.Code.INVALID_NAME,
                    "An attachment's name is a file name of up to " + NAME_BYTES
                            + " bytes, with no slash, backslash or control character, and no dot, hyphen or space first.");
        }
        return composed;
    }
}
