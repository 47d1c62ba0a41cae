package dev.pawl.e2b.client;

import dev.pawl.e2b.client.E2bException.Kind;
import dev.pawl.e2b.client.Output.Channel;
import dev.pawl.e2b.client.internal.Alarm;
import dev.pawl.e2b.client.internal.Failures;
import dev.pawl.e2b.client.internal.Frame;
import dev.pawl.e2b.client.internal.Utf8Decoder;
import java.io.EOFException;
import java.io.IOException;
import java.time.Duration;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalInt;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Consumer;
import okhttp3.Call;
import okhttp3.Response;
import okio.ByteString;
import tools.jackson.databind.JsonNode;

/**
 * An attachment to a process. One thread reads it with {@code await}, and must do so soon, since unread output blocks
 * the process. Any thread may close it. The process outlives the attachment, however that ends.
 */
public final class RunningCommand implements AutoCloseable {
    private final Call call;
    private final Response response;
    private final int pid;
    private final Map<Channel, Utf8Decoder> decoders =
            Map.of(Channel.STDOUT, new Utf8Decoder(), Channel.STDERR, new Utf8Decoder());

    /** Held while reading: OkHttp lets another thread cancel a call, but not close its body. */
    private final Lock reading = new ReentrantLock();

    private volatile boolean detached;

    /** Waits for the process to start. The caller closes the response if this throws. */
    RunningCommand(Call call, Response response) throws IOException {
        this.call = call;
        this.response = response;
        JsonNode event = nextEvent();
        while (!event.has("start")) {
            event = nextEvent();
        }
        this.pid = event.path("start").path("pid").asInt(0);
    }

    public int pid() {
        return pid;
    }

    /**
     * Passes output to {@code listener}, on this thread, until the process ends and its children close its output.
     * Call it once.
     *
     * @return the exit code, -1 if a signal ended the process, or empty if {@link #close} detached first
     */
    public OptionalInt await(Consumer<Output> listener) {
        reading.lock();
        try {
            return detached ? OptionalInt.empty() : readToEnd(listener);
        } catch (IOException e) {
            if (detached) {
                return OptionalInt.empty();
            }
            throw Failures.of(
                    Kind.BROKEN_CONNECTION, call.request(), "the stream broke before process " + pid + " ended: " + e);
        } finally {
            response.close();
            reading.unlock();
        }
    }

    /** As {@link #await(Consumer)}, but detaches after {@code limit}, leaving the process running. */
    public OptionalInt await(Duration limit, Consumer<Output> listener) {
        try (Alarm alarm = new Alarm(limit)) {
            alarm.onRing(this::detach);
            return await(listener);
        }
    }

    /** Detaches, and makes a waiting {@code await} return. */
    @Override
    public void close() {
        detach();
        if (reading.tryLock()) {
            try {
                response.close();
            } finally {
                reading.unlock();
            }
        }
    }

    private void detach() {
        detached = true;
        call.cancel();
    }

    private OptionalInt readToEnd(Consumer<Output> listener) throws IOException {
        while (!detached) {
            JsonNode event = nextEvent();
            boolean ended = event.has("end");
            for (Channel channel : Channel.values()) {
                byte[] bytes = bytes(event.path("data").path(channel.name().toLowerCase(Locale.ROOT)));
                String text = Objects.requireNonNull(decoders.get(channel)).decode(bytes, ended);
                if (bytes.length > 0 || !text.isEmpty()) {
                    listener.accept(new Output(channel, bytes, text));
                }
            }
            if (ended) {
                // Protobuf's JSON leaves out a zero.
                return OptionalInt.of(event.path("end").path("exitCode").asInt(0));
            }
        }
        return OptionalInt.empty();
    }

    private static byte[] bytes(JsonNode base64) throws IOException {
        ByteString bytes = ByteString.decodeBase64(base64.asString(""));
        if (bytes == null) {
            throw new IOException("output is not base64");
        }
        return bytes.toByteArray();
    }

    private JsonNode nextEvent() throws IOException {
        Frame frame = Frame.read(response.body().source());
        if (!frame.last()) {
            return frame.message().path("event");
        }
        if (frame.message().hasNonNull("error")) {
            throw Failures.ofStream(call.request(), frame.message().path("error"));
        }
        throw new EOFException("no end event");
    }
}
