package dev.pawl.dev.chaos;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pawl.dev.e2e.App;
import dev.pawl.dev.e2e.Reply;
import dev.pawl.dev.e2e.Shop;
import dev.pawl.e2b.local.Fault;
import dev.pawl.e2b.local.Operation;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
import okhttp3.MediaType;
import okhttp3.Request;
import okhttp3.RequestBody;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** Visitors write to a SQLite app all through a seeded run of edits and faults. Every acknowledged row must stay. */
@Tag("full")
class DataChaosTest {
    private static final int VISITORS = 3;
    private static final int ROUNDS = Integer.getInteger("pawl.rounds", 3);

    private enum Trouble {
        GOOD_EDIT,
        FAILED_MIGRATION,
        CRASH,
        PAUSE,
        REFUSED_PAUSE,
        STOP,
        EDIT_AFTER_A_STOP,
        KILL_IN_A_GOOD_EDIT,
        KILL_IN_A_FAILED_MIGRATION,
        KILL_IN_A_STOP
    }

    private final long seed = Long.getLong("pawl.seed", 14);
    private final Random random = new Random(seed);
    private final Set<String> acknowledged = ConcurrentHashMap.newKeySet();
    private volatile boolean over;
    private Cluster cluster;
    private String preview;

    @Test
    @Timeout(1500)
    void everyAcknowledgedRowIsKept() throws Exception {
        try (Cluster started = new Cluster("data-chaos");
                ExecutorService threads = Executors.newCachedThreadPool()) {
            cluster = started;
            cluster.awaitReady();
            preview = build(Shop.version("Shop"), "ready")
                    .path("previewUrl")
                    .asString()
                    .replaceFirst("/$", "");
            List<Future<?>> visitors = IntStream.range(0, VISITORS)
                    .<Future<?>>mapToObj(visitor -> threads.submit(() -> keepOrdering(visitor)))
                    .toList();
            try {
                for (Trouble trouble : shuffled()) {
                    cause(trouble);
                    int before = acknowledged.size();
                    Cluster.soon().until(() -> acknowledged.size() > before + 20);
                    assertAllKept("after " + trouble);
                }
            } finally {
                over = true;
            }
            for (Future<?> visitor : visitors) {
                visitor.get();
            }
            call("/stop", Map.of());
            assertAllKept("at the end");
            System.out.println(acknowledged.size() + " rows were acknowledged with seed " + seed);
        }
    }

    private List<Trouble> shuffled() {
        List<Trouble> all = new ArrayList<>(Collections.nCopies(ROUNDS, List.of(Trouble.values())).stream()
                .flatMap(List::stream)
                .toList());
        Collections.shuffle(all, random);
        return all;
    }

    private void cause(Trouble trouble) throws InterruptedException {
        switch (trouble) {
            case GOOD_EDIT -> build(goodEdit(), "ready");
            case FAILED_MIGRATION -> build(Shop.failedMigration(), "rolled_back");
            case CRASH -> Reply.to(new Request.Builder().url(preview + "/crash").post(RequestBody.EMPTY));
            case PAUSE -> call("/pause", Map.of());
            case REFUSED_PAUSE -> {
                cluster.e2b.script().always(Operation.PAUSE, Fault.status(403));
                call("/pause", Map.of());
                cluster.e2b.script().clearFaults();
            }
            case STOP -> call("/stop", Map.of());
            case EDIT_AFTER_A_STOP -> {
                call("/stop", Map.of());
                build(Shop.failedMigration(), "rolled_back");
            }
            case KILL_IN_A_GOOD_EDIT -> killWorkersIn(() -> build(goodEdit(), "ready"));
            case KILL_IN_A_FAILED_MIGRATION -> killWorkersIn(() -> build(Shop.failedMigration(), "rolled_back"));
            case KILL_IN_A_STOP -> killWorkersIn(() -> call("/stop", Map.of()));
        }
    }

    private Map<String, String> goodEdit() {
        int column = random.nextInt(Integer.MAX_VALUE);
        return Shop.version(
                "Edit " + column, "try { db.exec('alter table orders add column c" + column + "'); } catch {}");
    }

    private void killWorkersIn(Runnable work) throws InterruptedException {
        CompletableFuture<Void> running = CompletableFuture.runAsync(work);
        Thread.sleep(random.nextInt(1200));
        cluster.workers.forEach(Node::restart);
        running.join();
        cluster.workers.forEach(Node::awaitReady);
    }

    private boolean keepOrdering(int visitor) throws InterruptedException {
        for (int number = 0; !over; number++) {
            String id = visitor + "-" + number;
            try {
                if (Reply.to(new Request.Builder().url(preview + "/order/" + id).post(RequestBody.EMPTY))
                                .status()
                        == 200) {
                    acknowledged.add(id);
                }
            } catch (UncheckedIOException expected) {
                // It may or may not be stored.
            }
            Thread.sleep(20);
        }
        return true;
    }

    private void assertAllKept(String when) {
        Set<String> lost = new HashSet<>(acknowledged);
        List.of(read("/orders").split(",")).forEach(lost::remove);
        assertThat(lost).as("Rows lost %s, with seed %d", when, seed).isEmpty();
        assertThat(read("/integrity")).as(when).isEqualTo("ok");
    }

    private String read(String path) {
        return Cluster.soon()
                .ignoreExceptions()
                .until(() -> Reply.to(new Request.Builder().url(preview + path)), reply -> reply.status() == 200)
                .text();
    }

    private JsonNode build(Map<String, String> files, String status) {
        JsonNode build = call("/builds", Map.of("files", App.files(files)));
        App.assertStatus(build, status);
        return build;
    }

    private JsonNode call(String path, Object body) {
        return Reply.to(new Request.Builder()
                        .url("http://127.0.0.1:" + cluster.apis.getFirst().port() + "/v1/projects/shop" + path)
                        .header("Authorization", "Bearer " + cluster.apiKey)
                        .header("Prefer", "wait=240")
                        .post(RequestBody.create(
                                JsonMapper.shared().writeValueAsBytes(body), MediaType.get("application/json"))))
                .json();
    }
}
