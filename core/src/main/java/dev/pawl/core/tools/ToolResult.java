package dev.pawl.core.tools;

import com.fasterxml.jackson.annotation.JsonInclude;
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
    public record Image(String mediaType, byte[] data) {}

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
