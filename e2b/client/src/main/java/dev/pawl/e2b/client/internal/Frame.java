package dev.pawl.e2b.client.internal;

import java.io.IOException;
import java.net.ProtocolException;
import okhttp3.MediaType;
import okio.Buffer;
import okio.BufferedSource;
import tools.jackson.databind.JsonNode;

/** One message of a Connect stream: a flag byte, a big-endian length and JSON. */
public record Frame(boolean last, JsonNode message) {
    public static final MediaType MEDIA_TYPE = MediaType.get("application/connect+json");

    private static final int DATA = 0;
    private static final int LAST = 2;

    /** envd sends output 32 KiB at a time. The bound stops a wrong length from filling memory. */
    private static final int MAX_BYTES = 4 << 20;

    public static byte[] encode(Object message) {
        byte[] json = Json.bytes(message);
        return new Buffer().writeByte(DATA).writeInt(json.length).write(json).readByteArray();
    }

    /** A stream must finish with a last frame, so running out of bytes is always a fault. */
    public static Frame read(BufferedSource source) throws IOException {
        int flags = source.readByte();
        int length = source.readInt();
        if ((flags != DATA && flags != LAST) || length < 0 || length > MAX_BYTES) {
            throw new ProtocolException("not a stream frame: flags " + flags + ", length " + length);
        }
        JsonNode message = Json.parse(source.readByteArray(length));
        if (!message.isObject()) {
            throw new ProtocolException("a stream frame is not a JSON object");
        }
        return new Frame(flags == LAST, message);
    }
}
