package dev.pawl.activities.check;

import static dev.pawl.activities.check.LocalSidecar.HTTP;
import static dev.pawl.activities.check.LocalSidecar.LIMIT;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.pawl.core.sandbox.SidecarException;
import dev.pawl.domain.build.SandboxLayout;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import mockwebserver3.MockResponse;
import mockwebserver3.MockWebServer;
import okhttp3.Headers;
import okhttp3.Request;
import okhttp3.RequestBody;
import okhttp3.Response;
import okhttp3.WebSocket;
import okhttp3.WebSocketListener;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What visitors get through the sidecar, in and out of a trial. */
class FrontTest {
    private static final String ORIGIN = "https://shop.preview.test";
    private static final String CLOSED = "closed";

    private static LocalSidecar local;
    private final MockWebServer app = new MockWebServer();

    @BeforeAll
    static void start(@TempDir Path home) throws IOException {
        local = new LocalSidecar(home);
        try (Response first = HTTP.newCall(
                        local.visit("/").header("Accept", "text/html").build())
                .execute()) {
            assertThat(first.code()).as("a new sidecar holds").isEqualTo(503);
        }
    }

    @AfterAll
    static void stop() {
        local.close();
    }

    @BeforeEach
    void serve() throws IOException {
        app.start();
        local.hold();
        local.awaitServer(app.getPort(), true, LIMIT);
        local.release();
    }

    @AfterEach
    void stopApp() {
        app.close();
    }

    @Test
    void theAppSeesALocalVisitorAndNoTokens() throws Exception {
        app.enqueue(new MockResponse.Builder().build());
        app.enqueue(new MockResponse.Builder().build());

        text(visit("/")
                        .header("Origin", ORIGIN)
                        .header("Referer", ORIGIN + "/cart")
                        .header("X-Forwarded-Host", "49100-abc.e2b.test")
                        .header("E2b-Traffic-Access-Token", "secret"))
                .join();
        text(visit("/").header("Origin", ORIGIN + ".other.test")).join();

        Headers seen = app.takeRequest().getHeaders();
        assertThat(seen.get("Host")).isEqualTo("localhost:" + app.getPort());
        assertThat(seen.get("X-Forwarded-Host")).isEqualTo(seen.get("Host"));
        assertThat(seen.get("Origin")).isEqualTo("http://localhost:" + app.getPort());
        assertThat(seen.get("Referer")).isEqualTo("http://localhost:" + app.getPort() + "/cart");
        assertThat(seen.toString()).doesNotContain("secret", "e2b", "preview");
        assertThat(app.takeRequest().getHeaders().get("Origin")).isEqualTo(ORIGIN + ".other.test");
    }

    @Test
    void theVisitorSeesThePublicOriginAndMayFrameIt() throws IOException {
        app.enqueue(new MockResponse.Builder()
                .code(302)
                .addHeader("Location", "http://localhost:" + app.getPort() + "/login?next=1")
                .addHeader("X-Frame-Options", "DENY")
                .addHeader("Content-Security-Policy", "frame-ancestors 'self';img-src *")
                .addHeader("Set-Cookie", "id=1; Domain=localhost; SameSite=Lax; HttpOnly")
                .build());

        try (Response response = HTTP.newCall(visit("/").build()).execute()) {
            assertThat(response.header("Location")).isEqualTo(ORIGIN + "/login?next=1");
            assertThat(response.header("X-Frame-Options")).isNull();
            assertThat(response.header("Content-Security-Policy")).isEqualTo("img-src *");
            assertThat(response.header("Set-Cookie")).isEqualTo("id=1; HttpOnly; SameSite=None; Secure; Partitioned");
        }
    }

    @Test
    void aPageGetsTheScriptAfterItsHeadHoweverItIsCutUp() {
        String page = "<!doctype html><!-- <head> --><html lang=de><head><title>Grüße</title></head>"
                + "<form action=\"http://localhost:%d/in\"><a href='http://localhost:1/'>http://localhost:%1$d</a>"
                        .formatted(app.getPort());
        for (int size : new int[] {1, 7, 1000}) {
            app.enqueue(html().chunkedBody(page, size).build());
            assertThat(text(visit("/").header("Accept", "text/html"))
                            .join()
                            .replaceFirst("<script data-ports.*?</script>", "…"))
                    .isEqualTo(page.replace("<head><title>", "<head>…<title>")
                            .replace("\"http://localhost:" + app.getPort(), "\"" + ORIGIN));
        }
        app.enqueue(html().body(page).build());
        assertThat(text(visit("/")).join()).as("what a program fetches").isEqualTo(page);
    }

    @Test
    void onlyTheAppsOwnPortsAreReached() throws IOException {
        for (int port : new int[] {local.controlPort, app.getPort()}) {
            try (Response response =
                    HTTP.newCall(visit("/__pawl/port/" + port + "/").build()).execute()) {
                assertThat(response.code()).isEqualTo(502);
            }
        }
        assertThat(app.getRequestCount()).isZero();
    }

    @Test
    void theRootLeadsToABasePath() throws IOException {
        local.base = "/shop";
        local.awaitServer(app.getPort(), true, LIMIT);
        local.base = "";
        app.enqueue(new MockResponse.Builder().code(404).build());
        try (Response response = HTTP.newCall(visit("/?a=1").build()).execute()) {
            assertThat(response.header("Location")).isEqualTo("/shop/?a=1");
        }
    }

    private static MockResponse.Builder html() {
        return new MockResponse.Builder().addHeader("Content-Type", "text/html; charset=utf-8");
    }

    @Test
    void controlCallsNeedTheToken() {
        assertThatThrownBy(() -> local.withToken("guess").hold(Long.MAX_VALUE))
                .isInstanceOf(SidecarException.class)
                .hasMessageContaining("401");
    }

    @Test
    void olderEpochsAreIgnored() {
        long epoch = local.hold();

        assertThat(local.sidecar.hold(epoch)).isTrue();
        assertThat(local.sidecar.hold(epoch - 1)).isFalse();
        assertThat(local.sidecar.release(epoch - 1)).isFalse();
        assertThatThrownBy(() -> local.judged(epoch - 1, List.of(), List.of(), LIMIT))
                .isInstanceOf(SidecarException.class);
        assertThat(text(visit("/").header("Accept", "text/html")).join()).contains("http-equiv=\"refresh\"");
        local.release();
        local.release();
        assertThat(local.sidecar.hold(epoch)).isFalse();
    }

    @Test
    void aRequestWaitsForTheVerdict() throws Exception {
        app.enqueue(new MockResponse.Builder().body("saved").build());
        local.hold();

        CompletableFuture<String> answer = text(visit("/save").post(RequestBody.create("cart", null)));
        assertThat(app.takeRequest(300, MILLISECONDS)).isNull();
        local.sidecar.confirmReachable();
        local.release();

        assertThat(answer.join()).isEqualTo("saved");
        assertThat(app.takeRequest().getBody().utf8()).isEqualTo("cart");
    }

    @Test
    void aRequestThatATrialOvertookIsAskedAgain() throws Exception {
        app.enqueue(new MockResponse.Builder()
                .body("broken")
                .headersDelay(500, MILLISECONDS)
                .build());
        app.enqueue(new MockResponse.Builder().body("good").build());

        CompletableFuture<String> answer = text(visit("/app.js"));
        app.takeRequest();
        local.hold();
        local.hold();
        local.release();

        assertThat(answer.join()).isEqualTo("good");
    }

    @Test
    void aStreamDoesNotCarryAnAbandonedVersion() throws Exception {
        app.enqueue(new MockResponse.Builder()
                .chunkedBody("broken", 64)
                .bodyDelay(300, MILLISECONDS)
                .build());

        try (Response response = HTTP.newCall(visit("/events").build()).execute()) {
            local.hold();
            assertThat(text(visit("/").header("Accept", "text/html")).join()).contains("updating");
            assertThat(text(visit("/").header("Accept", "text/html")).join()).contains("updating");
            local.hold();
            local.release();

            assertThatThrownBy(response.body()::string).isInstanceOf(IOException.class);
        }
    }

    @Test
    void vitesUpdatesWaitAndItsErrorsAreDropped() throws Exception {
        Link link = connect("/", "vite-hmr");
        local.hold();
        link.sendWhileHeld("{\"type\":\"error\"}", "{\"type\":\"update\"}");
        local.hold();
        local.release();

        assertThat(link.tab.next()).isEqualTo("{\"type\":\"update\"}");
    }

    @Test
    void nextsUpdatesAreDeliveredOnAPassAndBecomeAReloadOnARollback() throws Exception {
        Link link = connect("/_next/webpack-hmr", null);
        local.hold();
        link.sendWhileHeld("good code");
        local.release();
        assertThat(link.tab.next()).isEqualTo("good code");

        local.hold();
        link.sendWhileHeld("broken code");
        local.hold();
        local.release();
        assertThat(link.tab.next()).contains("reloadPage");
    }

    @Test
    void aTabHearsOfARestartOnlyAfterTheVerdict() throws Exception {
        Link link = connect("/", "vite-hmr");
        local.hold();
        link.server.socket.join().close(1001, "");
        link.sendWhileHeld();
        local.release();

        assertThat(link.tab.next()).isEqualTo(CLOSED);
    }

    @Test
    void theAppsOwnSocketCarriesMessagesBothWays() throws Exception {
        Link link = connect("/chat", null);

        link.tab.socket.join().send("hello");
        assertThat(link.server.next()).isEqualTo("hello");
        link.server.socket.join().send("welcome");
        assertThat(link.tab.next()).isEqualTo("welcome");
        link.tab.socket.join().close(1000, "");
        assertThat(link.server.next()).isEqualTo(CLOSED);
    }

    private Link connect(String path, String protocol) {
        Link link = new Link(new Peer(), new Peer());
        MockResponse.Builder upgrade = new MockResponse.Builder().webSocketUpgrade(link.server);
        Request.Builder request = visit(path);
        if (protocol != null) {
            upgrade.addHeader("Sec-WebSocket-Protocol", protocol);
            request.header("Sec-WebSocket-Protocol", protocol);
        }
        app.enqueue(upgrade.build());
        HTTP.newWebSocket(request.build(), link.tab);
        link.tab.socket.orTimeout(10, SECONDS).join();
        return link;
    }

    private static Request.Builder visit(String path) {
        return local.visit(path).header(SandboxLayout.ORIGIN_HEADER, ORIGIN);
    }

    private static CompletableFuture<String> text(Request.Builder request) {
        return CompletableFuture.supplyAsync(() -> {
            try (Response response = HTTP.newCall(request.build()).execute()) {
                return response.body().string();
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        });
    }

    private record Link(Peer tab, Peer server) {
        void sendWhileHeld(String... messages) throws InterruptedException {
            List.of(messages).forEach(server.socket.join()::send);
            assertThat(tab.heard.poll(300, MILLISECONDS)).isNull();
        }
    }

    private static final class Peer extends WebSocketListener {
        final CompletableFuture<WebSocket> socket = new CompletableFuture<>();
        final BlockingQueue<String> heard = new LinkedBlockingQueue<>();

        String next() throws InterruptedException {
            return heard.poll(10, SECONDS);
        }

        @Override
        public void onOpen(WebSocket opened, Response response) {
            socket.complete(opened);
        }

        @Override
        public void onMessage(WebSocket from, String text) {
            heard.add(text);
        }

        @Override
        public void onClosing(WebSocket closing, int code, String reason) {
            heard.add(CLOSED);
            closing.close(1000, "");
        }
    }
}
