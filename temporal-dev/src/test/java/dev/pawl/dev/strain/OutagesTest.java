package dev.pawl.dev.strain;

import static dev.pawl.dev.chaos.Cluster.soon;
import static dev.pawl.dev.e2e.App.assertStatus;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;
import static org.awaitility.Awaitility.await;

import dev.pawl.dev.chaos.Node;
import dev.pawl.dev.e2e.App;
import dev.pawl.dev.e2e.Reply;
import dev.pawl.dev.upgrade.Caller;
import dev.pawl.dev.upgrade.Code;
import dev.pawl.dev.upgrade.Deployment;
import dev.pawl.dev.upgrade.Engine;
import dev.pawl.store.ThrowawayPostgres;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.regex.Pattern;
import okhttp3.Request;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

@Tag("full")
@Timeout(240)
class OutagesTest {
    private static final Pattern MANAGEMENT = Pattern.compile("Health and metrics are on ([0-9.:]+)");

    @Test
    void previewsOutlastTheDatabaseAndQueuedWorkOutlastsTemporal() throws IOException {
        try (Deployment deployment = new Deployment("outages", Engine.POSTGRESQL)) {
            Node worker = deployment.startWorker(Code.TODAY);
            Deployment.Api api = deployment.startApi(Code.TODAY, Map.of());
            api.node().awaitReady();
            Caller caller = api.caller();
            JsonNode replaced = caller.build("unvisited", App.nodeApp("one")).path("previewUrl");
            assertThat(caller.visit(replaced, "/").status()).isEqualTo(200);
            JsonNode unvisited =
                    caller.submit("POST", "~unvisited/preview-url", null).path("previewUrl");
            JsonNode visited = caller.build("visited", App.nodeApp("one")).path("previewUrl");
            await().during(Duration.ofSeconds(3))
                    .until(() -> caller.visit(visited, "/").status() == 200);

            ThrowawayPostgres.whileDown(() -> {
                assertThat(caller.visit(replaced, "/").status()).isIn(404, 502);
                await().during(Duration.ofSeconds(7))
                        .atMost(Duration.ofSeconds(12))
                        .untilAsserted(() -> {
                            assertThat(caller.visit(visited, "/").text()).contains("<h1>one</h1>");
                            assertThat(caller.visit(unvisited, "/").text()).contains("<h1>one</h1>");
                        });
            });
            soon().until(() -> Reply.to(caller.request(caller.call("POST", "~visited/preview-url", null)))
                            .status()
                    == 200);
            soon().until(() -> caller.visit(visited, "/").status() == 404);

            deployment.wipeTemporal();
            caller.submit("POST", "~visited/builds", Map.of("files", App.files(App.nodeApp("two"))));
            Reply unready =
                    soon().until(() -> ready(worker), reply -> reply.text().contains("--pawl.restore="));
            assertThat(unready.status()).isEqualTo(503);
            soon().untilAsserted(() -> assertThat(ready(api.node()).text()).contains("degraded", "--pawl.restore="));

            worker.kill();
            String code = unready.text().replaceFirst(".*--pawl.restore=(\\w+).*", "$1");
            deployment.startWorker(Code.TODAY, Map.of("PAWL_RESTORE", code));
            assertStatus(caller.await("GET", "~visited/builds/2", null), "ready");
            soon().until(() -> health(caller).equals("ok"));
        }
    }

    /** The disk is a small file system that only the two nodes see. */
    @Test
    void aFullDiskIsReportedAndDeletingMendsIt(@TempDir Path disk) throws IOException {
        try (Deployment deployment = new Deployment("full-disk", Engine.SQLITE)) {
            Map<String, String> onDisk =
                    Map.of("PAWL_DATABASE_URL", "jdbc:sqlite:" + disk.resolve("pawl.db"), "PAWL_CLEANUP_GRACE", "1s");
            Deployment.Api api = deployment.startApi(
                    Code.TODAY,
                    onDisk,
                    "unshare",
                    "--map-root-user",
                    "--mount",
                    "sh",
                    "-c",
                    "mount -t tmpfs -o size=200m none \"$0\" && exec \"$@\"",
                    disk.toString());
            api.node().awaitReady();
            Node worker = deployment.startWorker(
                    Code.TODAY,
                    onDisk,
                    "nsenter",
                    "--target=" + api.node().pid(),
                    "--user",
                    "--mount",
                    "--preserve-credentials",
                    "--wd=.");
            Caller caller = api.caller();
            for (int file = 0; file < 4; file++) {
                caller.submit(
                        "POST", "~large/builds", stored(String.valueOf(file).repeat(20 << 20)));
            }
            worker.awaitReady();
            soon().until(() -> health(caller).equals("ok"));

            try (OutputStream filler =
                    Files.newOutputStream(Path.of("/proc/" + api.node().pid() + "/root" + disk, "filler"))) {
                assertThatIOException().isThrownBy(() -> filler.write(new byte[200 << 20]));
            }
            assertIsFull(caller);
            assertThat(caller.get("~large/files").path("files")).hasSize(1);

            assertThat(delete(caller, "~large")).isEqualTo(204);
            soon().pollInterval(Duration.ofSeconds(2)).until(() -> {
                deployment.triggerCleanup();
                return health(caller).equals("ok");
            });
            assertStatus(caller.submit("POST", "~small/builds", stored("small")), "stored");
        }
    }

    private static void assertIsFull(Caller caller) {
        Reply refused = Reply.to(caller.request(caller.call("POST", "~more/builds", stored("more".repeat(6 << 20)))));
        assertThat(refused.status()).as(refused::text).isEqualTo(507);
        assertThat(refused.text()).contains("STORAGE_FULL", "disk is full");
        soon().until(() -> health(caller).equals("disk_full"));
    }

    private static Map<String, ?> stored(String content) {
        return Map.of("build", false, "files", App.files(Map.of("a.txt", content)));
    }

    private static int delete(Caller caller, String project) {
        return Reply.to(caller.request(caller.call("DELETE", project, null))).status();
    }

    private static String health(Caller caller) {
        return JsonMapper.shared()
                .readTree(Reply.to(new Request.Builder().url("http://127.0.0.1:" + caller.port() + "/health"))
                        .body())
                .path("status")
                .asString();
    }

    private static Reply ready(Node node) {
        String address = MANAGEMENT
                .matcher(node.log())
                .results()
                .findFirst()
                .orElseThrow()
                .group(1);
        return Reply.to(new Request.Builder().url("http://" + address + "/health/ready"));
    }
}
