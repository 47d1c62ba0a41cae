package dev.pawl.dev.e2e;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.pawl.e2b.client.E2bClient;
import dev.pawl.e2b.client.SandboxRef;
import dev.pawl.e2b.client.Upload;
import dev.pawl.store.sandbox.SandboxRecord;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.awaitility.core.ConditionFactory;
import tools.jackson.databind.JsonNode;

/** One project's commands, as its caller uses them. */
public final class Shell {
    private static final String WAIT = "wait=40";

    private final App app;

    public Shell(App app) {
        this.app = app;
    }

    public static ConditionFactory shortly() {
        return await().atMost(Duration.ofSeconds(30)).pollDelay(Duration.ZERO);
    }

    public static void assertEnded(JsonNode command, String status) {
        assertThat(command.path("status").asString())
                .as(command::toPrettyString)
                .isEqualTo(status);
    }

    public JsonNode run(Map<String, ?> request) {
        return call("POST", "/commands", request).json();
    }

    /** Runs a command that must succeed. */
    public JsonNode run(String command) {
        JsonNode result = run(Map.of("command", command));
        assertEnded(result, "completed");
        assertThat(result.path("exitCode").asInt()).as(result::toPrettyString).isZero();
        return result;
    }

    public String stdout(String command) {
        return run(command).path("stdout").asString();
    }

    public int submit(String command) {
        return Reply.to(app.request("POST", "/commands", Map.of("command", command)))
                .json()
                .path("id")
                .asInt();
    }

    /** Returns once the command has done {@code before}. It does {@code after} when the test says {@link #go}. */
    public int hold(String before, String after) {
        int id =
                submit("rm -f /tmp/go; " + before + "; echo held; until [ -e /tmp/go ]; do sleep 0.05; done; " + after);
        shortly().until(() -> now(id).path("stdout").asString().contains("held"));
        return id;
    }

    public void go(Stack stack) {
        put(stack, "/tmp/go", "\n");
    }

    /** Behind Pawl's back, as an editor in the sandbox saves. */
    public void put(Stack stack, String path, String content) {
        SandboxRecord.Access access = sandbox(stack).access();
        stack.bean(E2bClient.class)
                .sandbox(new SandboxRef(access.sandboxId(), access.domain(), access.envdToken(), access.trafficToken()))
                .files()
                .upload(Upload.of(path, content));
    }

    public SandboxRecord sandbox(Stack stack) {
        return stack.store().sandboxes().workspace(app.stored().id()).orElseThrow();
    }

    /** Behind Pawl's back. */
    public void killSandbox(Stack stack) {
        stack.bean(E2bClient.class).kill(sandbox(stack).access().sandboxId());
    }

    public JsonNode now(int id) {
        return Reply.to(app.request("GET", "/commands/" + id, null)).json();
    }

    public JsonNode result(int id) {
        return call("GET", "/commands/" + id, null).json();
    }

    public Reply call(String method, String path, Object body) {
        return Reply.to(app.request(method, path, body).header("Prefer", WAIT));
    }

    public String file(String path) {
        return call("GET", "/files/" + path, null).text();
    }

    public List<String> paths() {
        return app.get("/files").path("files").findValuesAsString("path");
    }
}
