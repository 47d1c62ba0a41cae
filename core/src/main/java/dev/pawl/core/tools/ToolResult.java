package dev.pawl.core.tools;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.pawl.core.memory.Lazy;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * What every tool returns.
 *
 * @param ok false if the call was refused, or what it started has failed
 * @param code if not ok, the API's code of the refusal or of the build's error
 * @param text all that a model needs
 * @param truncated whether the text leaves something out, in which case it says what
 * @param data the same facts for a program, such as the build
 */
@JsonInclude(JsonInclude.Include.NON_NULL)
public record ToolResult(
        boolean ok,
        @Nullable String code,
        String text,
        boolean truncated,
        @Nullable Object data,
        @Nullable Image image) {

    /** Its {@code data} is base64 in JSON. */
    public record Image(String mediaType, Lazy<byte[]> data) {
        /** It is there as the driver's text or as base64, twice over, and as bytes. */
        private static final int HEAP_PER_BYTE = 4;

        Image(String mediaType, long size, Supplier<byte[]> read) {
            this(mediaType, new Lazy<>(HEAP_PER_BYTE * size, read));
        }
    }

    /** What it takes to write it out, beyond the usual. */
    public long heapBytes() {
        return image == null ? 0 : image.data().heapBytes();
    }

    static ToolResult of(ToolText output, Object data) {
        return new ToolResult(true, null, output.text(), output.isCut(), data, null);
    }

    public static ToolResult refused(String code, String message) {
        ToolText output = new ToolText().clipped(message, ToolText.MAX_LINE_CHARS);
        return new ToolResult(false, code, code + ": " + output.text(), output.isCut(), null, null);
    }

    ToolResult failedWith(@Nullable String failure) {
        return new ToolResult(failure == null, failure, text, truncated, data, image);
    }

    public ToolResult withImage(@Nullable Image picture) {
        return new ToolResult(ok, code, text, truncated, data, picture);
    }
}
