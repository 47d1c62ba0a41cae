package dev.pawl.api.gateway;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.net.NetSocket;
import io.vertx.core.streams.WriteStream;
import java.io.IOException;
import java.io.OutputStream;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Each source is endless. The readers are few, since the kernel keeps megabytes for each. */
@Timeout(60)
class SlowReadersTest {
    private static final int READERS = 8;
    private static final Duration SHORT = Duration.ofSeconds(1);
    private static final Duration LONG = Duration.ofHours(1);

    /** More than the kernel's buffers take on the way. */
    private static final long BUFFERED_BYTES = 32 << 20;

    private static final byte[] PIECE = new byte[64 << 10];

    private final AtomicLong sent = new AtomicLong();
    private final AtomicInteger hungUp = new AtomicInteger();
    private final List<Socket> visitors = new ArrayList<>();

    @TempDir
    Path folder;

    private Rig rig;
    private URI url;

    @AfterEach
    void stop() throws IOException {
        for (Socket visitor : visitors) {
            visitor.close();
        }
        rig.close();
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aSandboxSendsOnlyAsFastAsItsVisitorsRead(boolean isSocket) throws IOException {
        start(LONG, LONG);
        flood(isSocket, READERS);
        assertThat(sentAtRest()).isLessThan(READERS * BUFFERED_BYTES);

        visitors.getFirst().getInputStream().skipNBytes(2 * BUFFERED_BYTES);
        assertThat(hungUp).hasValue(0);
        for (Socket visitor : visitors) {
            visitor.close();
        }
        await().until(() -> hungUp.get() == READERS);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void visitorsWhoStallAreDropped(boolean isSocket) throws IOException {
        start(SHORT, LONG);
        flood(isSocket, READERS);

        await().until(() -> hungUp.get() == READERS);
    }

    @Test
    void aQuietSocketStays() throws IOException {
        start(SHORT, SHORT);
        rig.upstream = request -> accept(request, socket -> socket.closeHandler(_ -> hungUp.incrementAndGet()));
        visit(true, "");

        await().during(SHORT.multipliedBy(2)).until(() -> hungUp.get() == 0);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aVisitorSendsOnlyAsFastAsTheSandboxReads(boolean isSocket) throws IOException {
        start(LONG, LONG);
        CompletableFuture<Void> upload = uploadToADeafSandbox(isSocket);

        assertThat(sentAtRest()).isLessThan(BUFFERED_BYTES);
        assertThat(upload).isNotDone();
    }

    @Test
    void aSocketThatItsSandboxDoesNotReadIsDropped() throws IOException {
        start(LONG, SHORT);

        assertThat(uploadToADeafSandbox(true)).succeedsWithin(Duration.ofSeconds(20));
    }

    private void start(Duration visitor, Duration sandbox) {
        rig = new Rig(folder, new WaitLimits(LONG, LONG, LONG, LONG, visitor, sandbox));
        url = URI.create(rig.url(rig.serving()));
    }

    private void flood(boolean isSocket, int readers) throws IOException {
        rig.upstream = request -> {
            if (isSocket) {
                accept(request, socket -> pour(socket.closeHandler(_ -> hungUp.incrementAndGet())));
            } else {
                pour(request.response().setChunked(true).closeHandler(_ -> hungUp.incrementAndGet()));
            }
        };
        for (int reader = 0; reader < readers; reader++) {
            visit(isSocket, "");
        }
    }

    private void pour(WriteStream<Buffer> out) {
        out.exceptionHandler(_ -> {});
        out.write(Buffer.buffer(PIECE))
                .onSuccess(_ -> rig.later(() -> {
                    sent.addAndGet(PIECE.length);
                    pour(out);
                }));
    }

    /** Ends when its connection does. */
    private CompletableFuture<Void> uploadToADeafSandbox(boolean isSocket) throws IOException {
        rig.upstream = isSocket ? request -> accept(request, NetSocket::pause) : HttpServerRequest::pause;
        OutputStream out = visit(isSocket, isSocket ? "" : "Content-Length: " + (1L << 40) + "\r\n")
                .getOutputStream();
        return CompletableFuture.runAsync(
                () -> {
                    try {
                        while (true) {
                            out.write(PIECE);
                            sent.addAndGet(PIECE.length);
                        }
                    } catch (IOException _) {
                        // It was dropped, or the test is over.
                    }
                },
                Thread::startVirtualThread);
    }

    private static void accept(HttpServerRequest request, Consumer<NetSocket> use) {
        request.response().setStatusCode(101).putHeader("Connection", "Upgrade").putHeader("Upgrade", "websocket");
        request.toNetSocket().onSuccess(socket -> use.accept(socket.exceptionHandler(_ -> {})));
    }

    private Socket visit(boolean isSocket, String headers) throws IOException {
        Socket visitor = new Socket();
        visitors.add(visitor);
        visitor.setReceiveBufferSize(16 << 10);
        visitor.setSoTimeout(30_000);
        visitor.connect(new InetSocketAddress("127.0.0.1", url.getPort()));
        String upgrade = isSocket ? "Connection: Upgrade\r\nUpgrade: websocket\r\n" : "";
        visitor.getOutputStream()
                .write(("GET / HTTP/1.1\r\nHost: " + url.getHost() + "\r\n" + upgrade + headers + "\r\n")
                        .getBytes(UTF_8));
        if (headers.isEmpty()) {
            assertThat(visitor.getInputStream().readNBytes(12))
                    .asString(UTF_8)
                    .isEqualTo(isSocket ? "HTTP/1.1 101" : "HTTP/1.1 200");
        }
        return visitor;
    }

    private long sentAtRest() {
        AtomicLong before = new AtomicLong();
        await().during(Duration.ofMillis(500))
                .until(() -> before.getAndSet(sent.get()) == sent.get() && sent.get() > 0);
        return sent.get();
    }
}
