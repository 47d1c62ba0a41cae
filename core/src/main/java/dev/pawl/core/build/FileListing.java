package dev.pawl.core.build;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.pawl.core.Texts;
import dev.pawl.domain.OneOf;
import dev.pawl.domain.version.FileEntry;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonGenerator;

/** The files of one version, in the order of their paths. */
public record FileListing(int version, List<File> files) {
    /** One file. It has {@code content} and {@code encoding} only on request. */
    @JsonInclude(JsonInclude.Include.NON_NULL)
    public record File(
            String path,
            long size,
            String sha256,
            boolean executable,
            @Nullable String content,
            @OneOf(words = {"utf-8", "base64"}) @Nullable String encoding) {}

    /** Writes these files in this record's shape, with no content in memory. */
    public static void write(FileSet listed, boolean withContent, JsonGenerator json) throws IOException {
        json.writeStartObject().writeNumberProperty("version", listed.version()).writeArrayPropertyStart("files");
        if (withContent) {
            listed.stream((path, file, content) ->
                    inline(start(path, file, json), file, content).writeEndObject());
        } else {
            listed.files().forEach((path, file) -> start(path, file, json).writeEndObject());
        }
        json.writeEndArray().writeEndObject();
    }

    private static JsonGenerator start(String path, FileEntry file, JsonGenerator json) {
        return json.writeStartObject()
                .writeStringProperty("path", path)
                .writeNumberProperty("size", file.size())
                .writeStringProperty("sha256", file.hash())
                .writeBooleanProperty("executable", file.executable());
    }

    private static JsonGenerator inline(JsonGenerator json, FileEntry file, Supplier<InputStream> content) {
        json.writeName("content");
        if (Texts.isText(content.get())) {
            return json.writeString(new InputStreamReader(content.get(), UTF_8), -1)
                    .writeStringProperty("encoding", "utf-8");
        }
        json.writeBinary(content.get(), (int) file.size());
        return json.writeStringProperty("encoding", "base64");
    }
}
