package dev.pawl.api;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.pawl.core.FairQueue;
import dev.pawl.domain.Hashes;
import dev.pawl.domain.Refusal;
import java.io.IOException;
import java.io.InputStream;
import java.net.Socket;
import java.net.http.HttpResponse.BodyHandlers;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RequestBudgetTest {
    private static Api api;

    private final String project = Api.newProject();
    private final String key = Hashes.randomToken();
    private final String[] greedy = Api.as(key);

    RequestBudgetTest() {
        api.store().tenants().addKey("greedy-" + key, key);
        api.post(project + "/builds", Api.files("a", "1"), greedy);
    }

    @BeforeAll
    static void start(@TempDir Path folder) throws IOException {
        api = new Api(
                folder,
                Api.KEY,
                "pawl.requests.per-second=5",
                "pawl.requests.burst=50",
                "pawl.requests.at-once=3",
                "pawl.requests.open=6");
    }

    @AfterAll
    static void stop() throws IOException {
        api.close();
    }

    @Test
    void pastItsRateATenantIsToldWhenToComeBack() {
        Api.Reply refused = Stream.generate(() -> api.get(project, greedy))
                .limit(1000)
                .filter(reply -> reply.status() != 200)
                .findFirst()
                .orElseThrow();

        assertOnlyTheGreedyIsRefused(refused, "5 requests a second");
        await().until(() -> api.get(project, greedy).status() == 200);
    }

    @Test
    void streamsAndWaitsCountUntilTheyEndAndTokensApartFromKeys() throws Exception {
        String token = api.post(project + "/tokens", "", greedy).at("/token");
        List<InputStream> streams = new ArrayList<>();
        for (int i = 0; i < 6; i++) {
            streams.add(stream(token));
        }
        assertOnlyTheGreedyIsRefused(api.get(project + "/events", Api.as(token)), "6 open requests");
        for (int i = 0; i < 5; i++) {
            streams.add(stream(key));
        }
        CompletableFuture<?> wait = Api.HTTP.sendAsync(
                api.request(project + "/builds/1")
                        .setHeader("Authorization", "Bearer " + key)
                        .header("Prefer", "wait=20")
                        .build(),
                BodyHandlers.discarding());
        await().untilAsserted(() -> assertOnlyTheGreedyIsRefused(api.get(project, greedy), "6 open requests"));

        api.store()
                .projects()
                .delete(api.store()
                        .projects()
                        .list("greedy-" + key, "", 1)
                        .get(0)
                        .id());
        wait.join();
        for (InputStream stream : streams) {
            stream.readAllBytes();
        }

        await().until(() ->
                api.post(project + "/builds", Api.files("a", "1"), greedy).status() == 202);
        for (int i = 0; i < 5; i++) {
            stream(key).close();
        }
    }

    @Test
    void slowUploadsHoldOnlyTheirTenantsThreads() throws IOException {
        List<Socket> uploads = new ArrayList<>();
        for (int i = 0; i < 3; i++) {
            Socket socket = new Socket("127.0.0.1", api.port());
            socket.getOutputStream()
                    .write(("POST " + project + "/builds HTTP/1.1\r\nHost: localhost\r\nContent-Length: 9\r\n"
                                    + "Authorization: Bearer " + key + "\r\n\r\n{")
                            .getBytes(UTF_8));
            uploads.add(socket);
        }
        await().untilAsserted(() -> assertOnlyTheGreedyIsRefused(api.get(project, greedy), "3 requests under way"));

        for (Socket socket : uploads) {
            socket.close();
        }
        await().until(() -> api.get(project, greedy).status() == 200);
    }

    @Test
    void tenantsTakeTurnsAtSlowWork() {
        List<String> order = new CopyOnWriteArrayList<>();
        CompletableFuture<Boolean> started = new CompletableFuture<>();
        CompletableFuture<Boolean> go = new CompletableFuture<>();
        try (FairQueue lane = new FairQueue("imports", 1, 3)) {
            lane.run("greedy", () -> started.complete(true) && go.join());
            started.join();
            List<CompletableFuture<Boolean>> queued = Stream.of("greedy", "greedy", "greedy", "modest")
                    .map(tenant -> lane.run(tenant, () -> order.add(tenant)))
                    .toList();
            assertThatThrownBy(() -> lane.run("greedy", () -> true)).isInstanceOf(Refusal.class);
            go.complete(true);
            queued.forEach(CompletableFuture::join);
        }
        assertThat(order).containsExactly("greedy", "modest", "greedy", "greedy");
    }

    private InputStream stream(String secret) throws Exception {
        var reply = Api.HTTP.send(
                api.request(project + "/events")
                        .setHeader("Authorization", "Bearer " + secret)
                        .build(),
                BodyHandlers.ofInputStream());
        assertThat(reply.statusCode()).isEqualTo(200);
        return reply.body();
    }

    private static void assertOnlyTheGreedyIsRefused(Api.Reply reply, String limit) {
        reply.isProblem(429, "TOO_MANY_REQUESTS", limit);
        assertThat(reply.header("Retry-After")).isEqualTo("1");
        assertThat(api.get("/v1/projects").status()).isEqualTo(200);
    }
}
