package dev.pawl.dev.e2e.lifecycle;

import static dev.pawl.dev.e2e.App.assertStatus;
import static dev.pawl.dev.e2e.Life.soon;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pawl.dev.Dev;
import dev.pawl.dev.DevInfo;
import dev.pawl.dev.e2e.App;
import dev.pawl.dev.e2e.Life;
import dev.pawl.dev.e2e.Reply;
import dev.pawl.dev.e2e.Stack;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import okhttp3.MediaType;
import okhttp3.Request;
import okhttp3.RequestBody;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** Runs the process that bin/dev becomes. */
@Timeout(300)
@Tag("full")
class KilledStackTest {
    @TempDir
    Path home;

    private Process dev;
    private DevInfo info;

    @AfterEach
    void stop() throws InterruptedException {
        dev.destroy();
        dev.waitFor();
    }

    @Test
    void aBuildWhoseInstallIsCutOffBySigkillIsFinishedAtTheNextStart() throws Exception {
        start();
        call("PATCH", "", Map.of("installCommand", "echo installing; sleep 5"));
        call("POST", "/builds", Map.of("files", App.files(App.nodeApp("survivor"))));
        String url = call("GET", "", null).path("previewUrl").asString();
        soon().until(() -> call("GET", "/logs", null)
                .path("lines")
                .findValuesAsString("line")
                .contains("installing"));

        dev.destroyForcibly().waitFor();
        start();

        soon().until(() ->
                !call("GET", "/builds/1", null).path("status").asString().equals("running"));
        JsonNode build = call("GET", "/builds/1", null);
        assertStatus(build, "ready");
        assertThat(Life.step(build, "install").path("attempts").asInt()).isGreaterThan(1);
        // A port that something else took meanwhile is the one thing that may move.
        String now = call("GET", "", null).path("previewUrl").asString();
        assertThat(now).startsWith(url.substring(0, url.lastIndexOf(':')));
        assertThat(Reply.to(new Request.Builder().url(now)).text()).contains("<h1>survivor</h1>");
        assertThat(Reply.to(new Request.Builder()
                                .url(info.e2bApiUrl() + "/v2/sandboxes")
                                .header("X-API-Key", info.e2bApiKey()))
                        .json())
                .hasSize(1);
    }

    private void start() throws IOException {
        Path console = home.resolve("console");
        var builder = new ProcessBuilder(
                        ProcessHandle.current().info().command().orElseThrow(),
                        "-XX:TieredStopAtLevel=1",
                        "-cp",
                        System.getProperty("java.class.path"),
                        Dev.class.getName(),
                        "--port",
                        "0")
                .redirectErrorStream(true)
                .redirectOutput(console.toFile());
        builder.environment()
                .putAll(Map.of(
                        "PAWL_HOME",
                        home.toString(),
                        "PAWL_BROWSERARGS",
                        Stack.LOCAL_NAMES_ONLY,
                        "PAWL_LAYERS",
                        "false"));
        dev = builder.start();
        soon().until(() -> Files.readString(console).contains("Pawl is running") || !dev.isAlive());
        assertThat(dev.isAlive()).as(Files.readString(console)).isTrue();
        info = JsonMapper.shared().readValue(home.resolve("dev.json"), DevInfo.class);
    }

    private JsonNode call(String method, String path, Object body) {
        return Reply.to(new Request.Builder()
                        .url(info.apiUrl() + "/v1/projects/survivor" + path)
                        .header("Authorization", "Bearer " + info.apiKey())
                        .method(
                                method,
                                body == null
                                        ? null
                                        : RequestBody.create(
                                                JsonMapper.shared().writeValueAsBytes(body),
                                                MediaType.get("application/json"))))
                .json();
    }
}
