package dev.pawl.e2b.client;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.pawl.e2b.client.E2bException.Kind;
import dev.pawl.e2b.client.internal.Json;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.time.Duration;
import java.util.Base64;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import mockwebserver3.MockResponse;
import mockwebserver3.MockWebServer;
import mockwebserver3.QueueDispatcher;
import mockwebserver3.RecordedRequest;
import okio.Buffer;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import tools.jackson.databind.JsonNode;

/** A client whose every address is one scripted server on loopback. */
final class ScriptedE2b implements AutoCloseable {
    static final String KEY = "e2b_0123456789abcdef";
    static final SandboxRef REF = new SandboxRef("abc1", "sandboxes.test", "envd-secret", "traffic-secret");
    static final Duration LIMIT = Duration.ofSeconds(20);

    final MockWebServer server = new MockWebServer();
    final E2bClient client;
    final Sandbox sandbox;

    ScriptedE2b() {
        this(CallListener.NONE);
    }

    ScriptedE2b(CallListener listener) {
        QueueDispatcher replies = new QueueDispatcher();
        replies.setFailFast(true);
        server.setDispatcher(replies);
        try {
            server.start(InetAddress.getLoopbackAddress(), 0);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        String url = "http://127.0.0.1:" + server.getPort();
        client = new E2bClient(
                E2bConfig.fromEnvironment(Map.of(
                        "E2B_API_KEY",
                        KEY,
                        "E2B_DOMAIN",
                        "sandboxes.test",
                        "E2B_API_URL",
                        url,
                        "E2B_SANDBOX_URL",
                        url,
                        "E2B_PROXY_URL",
                        url)),
                listener);
        sandbox = client.sandbox(REF);
    }

    /** Single quotes stand for double ones. */
    static MockResponse.Builder json(int status, String body) {
        return new MockResponse.Builder().code(status).body(body.replace('\'', '"'));
    }

    static JsonNode tree(String json) {
        return Json.parse(json.replace('\'', '"').getBytes(UTF_8));
    }

    static JsonNode body(RecordedRequest request) {
        return Json.parse(request.getBody().toByteArray());
    }

    static Buffer frame(int flags, String json) {
        byte[] bytes = json.replace('\'', '"').getBytes(UTF_8);
        return new Buffer().writeByte(flags).writeInt(bytes.length).write(bytes);
    }

    /** The start of process 7 and then these events, with no last frame. */
    static Buffer events(String... events) {
        Buffer stream = frame(0, "{'event':{'start':{'pid':7}}}");
        for (String event : events) {
            stream.write(frame(0, "{'event':" + event + "}").readByteString());
        }
        return stream;
    }

    static String data(String channel, byte[] bytes) {
        return "{'data':{'" + channel + "':'" + Base64.getEncoder().encodeToString(bytes) + "'}}";
    }

    static MockResponse.Builder stream(Buffer frames) {
        return new MockResponse.Builder().body(frames);
    }

    /** Promises more bytes than it sends, so the reader waits as it would on a live process. */
    static MockResponse.Builder openStream(Buffer frames) {
        return stream(frames).setHeader("Content-Length", Integer.MAX_VALUE);
    }

    static E2bException failure(Kind kind, ThrowingCallable call) {
        E2bException failure = catchThrowableOfType(E2bException.class, call);
        assertThat(failure).isNotNull();
        assertThat(failure.kind()).as("%s", failure).isEqualTo(kind);
        return failure;
    }

    void reply(MockResponse.Builder... replies) {
        Stream.of(replies).forEach(reply -> server.enqueue(reply.build()));
    }

    RecordedRequest request() throws InterruptedException {
        return Objects.requireNonNull(server.takeRequest(LIMIT.toSeconds(), TimeUnit.SECONDS));
    }

    @Override
    public void close() {
        client.close();
        server.close();
    }
}
