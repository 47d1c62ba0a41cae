package dev.pawl.e2b.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import okhttp3.Headers;

/** What the app behind a sandbox's port answered, whatever the status. */
public record PortReply(int status, Headers headers, byte[] body) {
    public String text() {
        return new String(body, UTF_8);
    }

    /** The app sees the traffic token and could echo it. */
    @Override
    public String toString() {
        return "PortReply[status=" + status + ", " + body.length + " bytes]";
    }
}
