package dev.pawl.dev.chaos;

import static dev.pawl.dev.e2e.App.assertStatus;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pawl.dev.chaos.Saboteur.Aim;
import dev.pawl.dev.chaos.Saboteur.Blow;
import dev.pawl.dev.e2e.Reply;
import dev.pawl.dev.e2e.Stack;
import dev.pawl.domain.build.Step;
import dev.pawl.e2b.local.Operation;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import okhttp3.Request;
import okhttp3.Response;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.Timeout;

/** The tests share one cluster, which is slow to start, so those that leave a node stopped come last. */
@Timeout(600)
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
@Tag("full")
class ClusterTest {
    private static final int ENDED_BY_SIGTERM = 143;

    private static Cluster cluster;

    @BeforeAll
    static void start() throws IOException {
        cluster = new Cluster("cluster");
        cluster.awaitReady();
    }

    @AfterAll
    static void stop() {
        cluster.close();
    }

    @Test
    @Order(1)
    void oneBlowOfEachKindBreaksNoPromise() throws IOException {
        new Chaos(cluster, 1, Duration.ofMillis(500))
                .run(
                        List.of(
                                new Aim(Blow.KILL_WORKER, Step.Name.INSTALL),
                                new Aim(Blow.FREEZE_WORKER, Step.Name.CREATE_SANDBOX),
                                new Aim(Blow.KILL_API, Step.Name.PREVIEW),
                                new Aim(Blow.KILL_TEMPORAL, Step.Name.ROLLBACK)),
                        Integer.getInteger("chaos.builds", 12));
    }

    @Test
    @Order(2)
    void aTerminatedWorkerHandsItsStepOverWhileAnotherNodeStreamsTheBuild() throws IOException {
        cluster.awaitReady();
        User user = new User(cluster, "handed-over", 0);
        cluster.e2b.script().latency(Operation.CREATE, Duration.ofSeconds(2));
        int version = user.submit(Edit.PAGE);
        String workflowId = user.stored().ref().buildWorkflowId(version);

        try (Response events = open(user.request(cluster.apis.get(1), "/events?version=" + version))) {
            Cluster.soon()
                    .until(() -> events.body().source().readUtf8LineStrict().contains("create_sandbox"));
            Node worker = cluster.workerOf(workflowId).orElseThrow();
            worker.signal("TERM");

            assertThat(worker.awaitExit()).isEqualTo(ENDED_BY_SIGTERM);
            assertThat(events.body().string()).contains("\"ready\"");
        }
        assertThat(cluster.temporal.fetchHistory(workflowId).toJson(false)).contains("WORKER_STOPPED");
        user.visit();
    }

    @Test
    @Order(3)
    void aTerminatedApiNodeEndsItsStreamsAndFinishesItsVisits() throws IOException {
        User user = new User(cluster, "handed-over", 0);
        Cluster.Api api = user.api();
        cluster.e2b.script().reset().latency(Operation.PREVIEW, Duration.ofSeconds(1));

        try (Response events = open(user.request(api, "/events"))) {
            String url = "http://" + user.stored().previewLabel() + ".localhost:" + api.gatewayPort() + "/last";
            var visit = CompletableFuture.supplyAsync(() -> Reply.to(new Request.Builder().url(url)));
            Cluster.soon()
                    .until(() -> cluster.e2b.script().requests().stream()
                            .anyMatch(request -> request.target().equals("/last")));
            api.node().signal("TERM");

            assertThat(events.body().string()).as("a stream that was not cut").contains("keep-alive");
            assertThat(visit.join().text()).startsWith("<h1>");
        }
        assertThat(api.node().awaitExit()).isEqualTo(ENDED_BY_SIGTERM);
        cluster.e2b.script().reset();
        assertStatus(user.verdict(user.submit(Edit.PAGE)), "ready");
    }

    private static Response open(Request.Builder stream) throws IOException {
        return Stack.HTTP.newCall(stream.build()).execute();
    }
}
