package dev.pawl.e2b.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.pawl.e2b.client.E2bException.Kind;
import java.io.IOException;
import java.net.URLEncoder;
import java.nio.channels.Channels;
import java.nio.channels.SeekableByteChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import okhttp3.Headers;
import okhttp3.MediaType;
import okhttp3.MultipartBody;
import okhttp3.RequestBody;
import okio.BufferedSink;

/** One file to write. A relative path starts at the default user's home; nothing confines a path to any folder. */
public final class Upload {
    private static final MediaType BINARY = MediaType.get("application/octet-stream");

    private final String path;
    private final RequestBody content;

    private Upload(String path, RequestBody content) {
        if (path.isEmpty() || path.indexOf('\0') >= 0) {
            throw new E2bException(Kind.INVALID, "A file's path must not be empty or hold a NUL");
        }
        this.path = path;
        this.content = content;
    }

    public static Upload of(String path, byte[] content) {
        return new Upload(path, RequestBody.create(content, BINARY));
    }

    public static Upload of(String path, String text) {
        return of(path, text.getBytes(UTF_8));
    }

    /** Streams {@code source} from disk when the upload is sent. */
    public static Upload of(String path, Path source) {
        if (!Files.isRegularFile(source) || !Files.isReadable(source)) {
            throw new E2bException(Kind.INVALID, source + " is not a readable file");
        }
        return new Upload(path, RequestBody.create(source.toFile(), BINARY));
    }

    /** Streams all of {@code source}, from its start, each time that the upload is sent. The caller closes it. */
    public static Upload of(String path, SeekableByteChannel source) {
        return new Upload(path, new RequestBody() {
            @Override
            public MediaType contentType() {
                return BINARY;
            }

            @Override
            public long contentLength() throws IOException {
                return source.size();
            }

            @Override
            public void writeTo(BufferedSink sink) throws IOException {
                Channels.newInputStream(source.position(0)).transferTo(sink.outputStream());
            }
        });
    }

    public String path() {
        return path;
    }

    /** OkHttp's own file name escapes quotes and line breaks in a way that envd does not undo. RFC 2231's it does. */
    MultipartBody.Part part() {
        String name = URLEncoder.encode(path, UTF_8).replace("+", "%20").replace("*", "%2A");
        return MultipartBody.Part.create(
                Headers.of("Content-Disposition", "form-data; name=\"file\"; filename*=UTF-8''" + name), content);
    }
}
