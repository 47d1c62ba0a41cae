package dev.pawl.e2b.client;

import static dev.pawl.e2b.client.ScriptedE2b.LIMIT;
import static dev.pawl.e2b.client.ScriptedE2b.events;
import static dev.pawl.e2b.client.ScriptedE2b.failure;
import static dev.pawl.e2b.client.ScriptedE2b.json;
import static dev.pawl.e2b.client.ScriptedE2b.stream;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.pawl.e2b.client.E2bException.Kind;
import dev.pawl.e2b.client.internal.Json;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import mockwebserver3.SocketEffect;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(60)
class SocketFaultsTest {
    private static final SocketEffect HANG_UP = SocketEffect.ShutdownConnection.INSTANCE;

    @AutoClose
    private final ScriptedE2b e2b = new ScriptedE2b();

    @Test
    void idempotentCallsSurviveAPooledConnectionThatDies() {
        e2b.reply(json(200, "{}"));
        e2b.sandbox.commands().list();
        List<Runnable> calls = List.of(
                () -> e2b.client.kill("abc1"),
                () -> e2b.client.setTimeout("abc1", LIMIT),
                () -> e2b.client.connect("abc1", LIMIT),
                () -> e2b.sandbox.commands().list(),
                () -> e2b.sandbox.files().upload(Upload.of("a", "b")),
                () -> e2b.sandbox.files().download("a"));

        for (Runnable call : calls) {
            // One entry, so that it passes for the reply to each call, the upload of one file included.
            e2b.reply(json(200, "").onResponseStart(HANG_UP), json(200, "{'sandboxID':'abc1'}"));
            call.run();
        }

        assertThat(e2b.server.getRequestCount()).isEqualTo(1 + 2 * calls.size());
    }

    @Test
    void otherCallsAreNeverSentTwice() {
        List<ThrowingCallable> calls = List.of(
                () -> e2b.client.create(NewSandbox.of("pawl", LIMIT)),
                () -> e2b.client.pause("abc1"),
                () -> e2b.client.createSnapshot("abc1", "name"),
                () -> e2b.sandbox.commands().start(Command.of("true")),
                () -> e2b.sandbox.commands().signal(7, Signal.SIGTERM),
                () -> e2b.sandbox.send(
                        80,
                        e2b.sandbox.endpoint(80).request("/").post(Json.body(1)).build(),
                        LIMIT));

        for (ThrowingCallable call : calls) {
            e2b.reply(json(200, "{}"), json(200, "").onResponseStart(HANG_UP));
            e2b.sandbox.commands().list();
            failure(Kind.BROKEN_CONNECTION, call);
        }

        assertThat(e2b.server.getRequestCount()).isEqualTo(2 * calls.size());
    }

    @Test
    void aStartAvoidsAConnectionThatClosedWhileIdle() {
        e2b.reply(json(200, "{}").onResponseEnd(HANG_UP), stream(events("{'end':{}}")));
        e2b.sandbox.commands().list();
        // The server's thread for a connection ends when it has closed the socket.
        await().until(() -> Thread.getAllStackTraces().values().stream()
                .flatMap(Stream::of)
                .noneMatch(frame -> frame.getClassName().endsWith("SocketHandler")));

        assertThat(e2b.sandbox.commands().run(Command.of("true"), LIMIT).succeeded())
                .isTrue();
        assertThat(e2b.server.getRequestCount()).isEqualTo(2);
    }

    @Test
    void aHealthyConnectionIsStillReused() throws Exception {
        e2b.reply(json(200, "{}"), json(200, "{}"));

        e2b.sandbox.commands().list();
        e2b.sandbox.commands().signal(7, Signal.SIGTERM);

        assertThat(e2b.request().getConnectionIndex()).isEqualTo(e2b.request().getConnectionIndex());
    }

    @Test
    void aDownloadThatIsCutIsNotAShortFile() {
        e2b.reply(json(200, "x".repeat(100_000)).onResponseBody(HANG_UP));

        failure(Kind.BROKEN_CONNECTION, () -> e2b.sandbox.files().download("a"));
    }

    @Test
    void timeLimitsHoldAgainstASilentServer() {
        e2b.reply(
                json(200, "").onResponseStart(SocketEffect.Stall.INSTANCE),
                json(200, "").onResponseStart(SocketEffect.Stall.INSTANCE));
        Duration limit = Duration.ofMillis(200);

        failure(Kind.TIMEOUT, () -> e2b.sandbox.commands().run(Command.of("true"), limit));
        failure(
                Kind.TIMEOUT,
                () -> e2b.sandbox.send(80, e2b.sandbox.endpoint(80).request("/").build(), limit));
    }

    @Test
    void aServerThatIsDownIsUnavailable() {
        e2b.server.close();

        assertThat(failure(Kind.UNAVAILABLE, () -> e2b.client.get("abc1")).retryable())
                .isTrue();
    }
}
