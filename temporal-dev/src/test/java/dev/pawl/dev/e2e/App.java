package dev.pawl.dev.e2e;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.pawl.domain.build.SandboxLayout;
import dev.pawl.domain.project.Project;
import dev.pawl.e2b.client.Command;
import dev.pawl.e2b.client.CommandResult;
import dev.pawl.e2b.client.E2bClient;
import dev.pawl.e2b.client.SandboxInfo;
import dev.pawl.e2b.client.SandboxRef;
import dev.pawl.store.project.Event;
import dev.pawl.store.sandbox.SandboxRecord;
import dev.pawl.store.tenant.Tenants;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import okhttp3.MediaType;
import okhttp3.Request;
import okhttp3.RequestBody;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** One project, as its caller and its visitors use it. */
public final class App implements AutoCloseable {
    public static final Duration PATIENCE = Duration.ofMinutes(3);

    private final Stack stack;
    private final String name;

    public App(Stack stack, String name) {
        this.stack = stack;
        this.name = name;
    }

    /** A server with no dependencies, which serves the page.html that it started with. */
    public static Map<String, String> nodeApp(String text) {
        return Map.of(
                "package.json", "{\"scripts\": {\"start\": \"node server.js\"}}",
                "server.js", """
                        const page = require('fs').readFileSync('page.html');
                        require('http').createServer((request, response) => {
                          response.setHeader('content-type', 'text/html');
                          response.end(page);
                        }).listen(process.env.PORT, () => console.log('listening'));
                        """,
                "page.html", "<h1>" + text + "</h1>");
    }

    /** The files field of a change. */
    public static List<Map<String, String>> files(Map<String, String> contents) {
        return contents.entrySet().stream()
                .map(file -> Map.of("path", file.getKey(), "content", file.getValue()))
                .toList();
    }

    public String name() {
        return name;
    }

    /** Writes the files and waits for the verdict. */
    public JsonNode build(Map<String, String> contents) {
        return change(Map.of("files", files(contents)));
    }

    /** Makes a version that is not built. */
    public void store(Map<String, String> contents) {
        change(Map.of("files", files(contents), "build", false));
    }

    public JsonNode change(Map<String, ?> change) {
        return call("POST", "/builds", change).json();
    }

    /** Stores a change, and gives its version without waiting. */
    public int submit(Map<String, ?> change) {
        return Reply.to(request("POST", "/builds", change))
                .json()
                .path("version")
                .asInt();
    }

    public JsonNode verdict(int version) {
        return get("/builds/" + version);
    }

    public JsonNode get(String path) {
        return call("GET", path, null).json();
    }

    /** A call beneath the project's URL, which waits for what it starts. */
    public Reply call(String method, String path, Object body) {
        return Reply.to(request(method, path, body).header("Prefer", "wait=" + PATIENCE.toSeconds()));
    }

    public Request.Builder request(String method, String path, Object body) {
        RequestBody content = body == null && !method.equals("POST")
                ? null
                : RequestBody.create(
                        body == null ? new byte[0] : JsonMapper.shared().writeValueAsBytes(body),
                        MediaType.get("application/json"));
        return new Request.Builder()
                .url(stack.dev().info().apiUrl() + "/v1/projects/" + name + path)
                .header("Authorization", "Bearer " + stack.dev().info().apiKey())
                .method(method, content);
    }

    public JsonNode project() {
        return Reply.to(request("GET", "", null)).json();
    }

    public String state() {
        return project().path("state").asString();
    }

    public void awaitState(String state) {
        await().atMost(PATIENCE).until(this::state, state::equals);
    }

    public String previewUrl() {
        return project().path("previewUrl").asString().replaceFirst("/$", "");
    }

    public Reply visit(String path) {
        return Reply.to(new Request.Builder().url(previewUrl() + path));
    }

    public Project stored() {
        return stack.store().projects().byName(Tenants.DEFAULT, name).orElseThrow();
    }

    /** The codes of the notices so far. */
    public List<String> notices() {
        return stack.store().events().after(stored().id(), 0, null, Event.Type.NOTICE, 1000).stream()
                .map(event ->
                        JsonMapper.shared().readTree(event.data()).path("code").asString())
                .toList();
    }

    /** The ids of all that E2B holds for this project, whether Pawl knows of them or not. */
    public List<String> sandboxes() {
        return stack.bean(E2bClient.class).list(Map.of()).stream()
                .filter(sandbox -> sandbox.metadata()
                        .getOrDefault("pawl-project", "")
                        .startsWith(Tenants.DEFAULT + "." + name + "."))
                .map(SandboxInfo::id)
                .toList();
    }

    /** Runs a script in the project's root in the preview sandbox, behind Pawl's back. */
    public CommandResult inSandbox(String script) {
        SandboxRecord.Access access =
                stack.store().sandboxes().get(stored().sandbox()).orElseThrow().access();
        return stack.bean(E2bClient.class)
                .sandbox(new SandboxRef(access.sandboxId(), access.domain(), access.envdToken(), access.trafficToken()))
                .commands()
                .run(Command.shell(script).withCwd(SandboxLayout.PROJECT), PATIENCE);
    }

    public static void assertStatus(JsonNode build, String status) {
        assertThat(build.path("status").asString()).as(build::toPrettyString).isEqualTo(status);
    }

    public static void assertError(JsonNode build, String status, String code) {
        assertStatus(build, status);
        assertThat(build.at("/error/code").asString()).as(build::toPrettyString).isEqualTo(code);
    }

    public static List<String> steps(JsonNode build) {
        return build.path("steps")
                .valueStream()
                .map(step -> step.path("name").asString())
                .toList();
    }

    /** Every test ends by showing that a deleted project leaves no sandbox. */
    @Override
    public void close() {
        call("DELETE", "", null);
        await().atMost(PATIENCE).until(this::sandboxes, List::isEmpty);
    }
}
