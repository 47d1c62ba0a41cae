package dev.pawl.api.gateway;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.pawl.api.Workflow;
import dev.pawl.domain.Hashes;
import dev.pawl.domain.build.SandboxLayout;
import dev.pawl.e2b.client.Endpoint;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import okhttp3.Call;
import okhttp3.MediaType;
import okhttp3.Request;
import okhttp3.RequestBody;
import okhttp3.Response;
import okhttp3.WebSocket;
import okhttp3.WebSocketListener;
import okio.BufferedSink;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ForwardingTest {
    private static Rig rig;
    private final Workflow workflow = rig.serving();
    private final String url = rig.url(workflow);

    @BeforeAll
    static void start(@TempDir Path folder) {
        rig = new Rig(folder, WaitLimits.DEFAULT);
    }

    @AfterAll
    static void stop() {
        rig.close();
    }

    @Test
    void addsTheTokenAndOriginAndDropsWhatAVisitorMayNotSet() {
        String seen = rig.get(
                        url + "/a%2Fb/[id];x?q=%20+",
                        "E2b-Sandbox-Port",
                        "visitor",
                        "E2b-Traffic-Access-Token",
                        "visitor",
                        "X-Pawl-Origin",
                        "visitor",
                        "x-pawl-other",
                        "visitor",
                        "Connection",
                        "X-Hop, X-Pawl-Origin",
                        "X-Hop",
                        "visitor",
                        "Cookie",
                        "a=b")
                .text();

        assertThat(seen).startsWith("GET /a%2Fb/[id];x?q=%20+\n").doesNotContain("visitor");
        assertThat(seen.lines())
                .contains(
                        "Host=" + SandboxLayout.FRONT_PORT + "-"
                                + workflow.project().sandboxId() + ".sandbox.test",
                        Endpoint.TRAFFIC_TOKEN + "=" + Workflow.TRAFFIC_TOKEN,
                        SandboxLayout.ORIGIN_HEADER + "=" + url,
                        "Cookie=a=b");
    }

    @Test
    void keepsConnectionsAlive() {
        Set<Object> connections = ConcurrentHashMap.newKeySet();
        rig.upstream = request -> {
            connections.add(request.connection());
            request.response()
                    .setStatusCode(request.path().equals("/0") ? 304 : 200)
                    .end();
        };
        IntStream.range(0, 20)
                .forEach(i -> assertThat(rig.get(url + "/" + i).status()).isEqualTo(i == 0 ? 304 : 200));
        assertThat(connections).hasSizeLessThan(5);
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 10, 3 << 20})
    void passesBodiesOfAnySizeWithALengthOrWithout(int size) {
        String content = "x".repeat(size);
        RequestBody chunked = new RequestBody() {
            @Override
            public MediaType contentType() {
                return null;
            }

            @Override
            public void writeTo(BufferedSink sink) throws IOException {
                sink.writeUtf8(content);
            }
        };
        for (RequestBody body : List.of(RequestBody.create(content.getBytes(UTF_8)), chunked)) {
            assertThat(rig.start(url, body).join().text().endsWith("\n" + content))
                    .isTrue();
        }
    }

    @Test
    void streamsAReplyAndHangsUpWithItsVisitor() throws IOException {
        CompletableFuture<Boolean> hungUp = new CompletableFuture<>();
        rig.upstream = request -> request.response()
                .closeHandler(closed -> hungUp.complete(true))
                .setChunked(true)
                .write("first\n");
        Call call = rig.http.newCall(new Request.Builder().url(url).build());
        assertThat(call.execute().body().source().readUtf8Line()).isEqualTo("first");
        call.cancel();
        assertThat(hungUp).succeedsWithin(Duration.ofSeconds(10));
    }

    @Test
    void aReplyThatIsCutOffDoesNotLookWhole() {
        rig.upstream = request -> request.response()
                .setChunked(true)
                .write("half")
                .onComplete(sent -> request.connection().close());
        assertThatThrownBy(() -> rig.get(url)).hasCauseInstanceOf(UncheckedIOException.class);
    }

    @Test
    void aCutConnectionRepeatsAReadButNeverAWrite() {
        AtomicInteger requests = new AtomicInteger();
        rig.upstream = request -> {
            if (requests.incrementAndGet() == 2) {
                request.response().end("second try");
            } else {
                request.connection().close();
            }
        };
        assertThat(rig.get(url).text()).isEqualTo("second try");
        assertThat(rig.start(url, RequestBody.create(new byte[1])).join().status())
                .isEqualTo(502);
        assertThat(requests).hasValue(3);
    }

    @ParameterizedTest
    @ValueSource(ints = {10, 200_000})
    void anAppsOwn502PassesThrough(int size) {
        rig.upstream = request ->
                request.response().setStatusCode(502).setChunked(true).end("x".repeat(size));
        Rig.Reply reply = rig.get(url);
        assertThat(reply.status() + " " + reply.text().length()).isEqualTo("502 " + size);
        assertThat(workflow.project().wishNumber()).isZero();
    }

    @Test
    void anAppCanBeFramedAndKeepsItsOtherHeaders() {
        rig.upstream = request -> request.response()
                .putHeader("X-Frame-Options", "DENY")
                .putHeader("Content-Security-Policy", "default-src 'self'; frame-ancestors 'none'; img-src *")
                .putHeader("Set-Cookie", List.<String>of("a=1", "b=2"))
                .end();
        okhttp3.Headers headers = rig.get(url).headers();
        assertThat(headers.get("X-Frame-Options")).isNull();
        assertThat(headers.get("Content-Security-Policy"))
                .isEqualToNormalizingWhitespace("default-src 'self'; img-src *");
        assertThat(headers.values("Set-Cookie")).containsExactly("a=1", "b=2");
    }

    @Test
    void aReplacedUrlIsA404AndItsSocketsClose() throws InterruptedException {
        BlockingQueue<String> heard = new LinkedBlockingQueue<>();
        WebSocket socket = rig.http.newWebSocket(new Request.Builder().url(url).build(), new WebSocketListener() {
            @Override
            public void onMessage(WebSocket socket, String text) {
                heard.add(text);
            }

            @Override
            public void onFailure(WebSocket socket, Throwable failure, Response response) {
                heard.add("closed");
            }
        });
        socket.send("héllo");
        assertThat(heard.poll(10, TimeUnit.SECONDS)).isEqualTo("héllo");

        rig.store.projects().replaceUrls(workflow.project().id());

        assertThat(heard.poll(10, TimeUnit.SECONDS)).isEqualTo("closed");
        assertThat(rig.get(url).status()).isEqualTo(404);
        assertThat(rig.get(rig.url(workflow)).status()).isEqualTo(200);
    }

    @Test
    void anUnknownHostIsAPlain404() {
        for (String unknown : List.of(
                rig.gateway.previewUrl(Hashes.randomToken()),
                rig.gateway.previewUrl("x"),
                url.replace("localhost", "other.localhost"))) {
            Rig.Reply reply = rig.get(unknown, Rig.PERSON);
            assertThat(reply.status() + " " + reply.text()).isEqualTo("404 Not found.\n");
        }
    }

    @Test
    void previewUrlsBehindTlsLeaveOutTheDefaultPort() {
        assertThat(new GatewaySettings("::1", 81, "Preview.test", "https", null, 1, 1).previewUrl("a", 81))
                .isEqualTo("https://a.preview.test");
        assertThat(new GatewaySettings("::1", 81, "preview.test", "https", 8443, 1, 1).previewUrl("a", 81))
                .isEqualTo("https://a.preview.test:8443");
    }
}
