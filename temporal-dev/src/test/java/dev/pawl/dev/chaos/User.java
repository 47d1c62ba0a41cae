package dev.pawl.dev.chaos;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pawl.dev.e2e.App;
import dev.pawl.dev.e2e.Reply;
import dev.pawl.domain.Hashes;
import dev.pawl.domain.build.ErrorCode;
import dev.pawl.domain.project.Project;
import dev.pawl.store.tenant.Tenants;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import okhttp3.MediaType;
import okhttp3.Request;
import okhttp3.RequestBody;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** One project's caller and visitor. It keeps to one API node until that fails it, as a load balancer would. */
final class User {
    /** A version that the API accepted, and the heading of its page. */
    record Accepted(Edit edit, String text) {}

    /** One that the app acknowledged, in one of these sandboxes. */
    record Order(String id, Instant at, Set<String> sandboxes) {}

    final String name;
    final Map<Integer, Accepted> accepted = new ConcurrentHashMap<>();

    final List<Order> orders = new CopyOnWriteArrayList<>();

    final List<JsonNode> commands = new CopyOnWriteArrayList<>();
    private final boolean hasPackage;
    private final Cluster cluster;
    private volatile int node;
    private int visits;
    private String installScript = Edit.INSTALL.installScript("first");

    User(Cluster cluster, String name, int node) {
        this(cluster, name, node, false);
    }

    User(Cluster cluster, String name, int node, boolean hasPackage) {
        this.hasPackage = hasPackage;
        this.cluster = cluster;
        this.name = name;
        this.node = node;
        call("PATCH", "", Map.of("env", Map.of("API_KEY", cluster.appSecret)));
        if (!hasPackage) {
            call("PATCH", "", Map.of("installCommand", "bash install.sh"));
        }
    }

    void actAtRandom(Random random) {
        switch (random.nextInt(20)) {
            case 0 -> ask("stop");
            case 1, 2 -> ask("pause");
            case 3 -> submit(Edit.PAGE);
            case 4, 5 -> runCommand();
            default -> {}
        }
        build(
                switch (random.nextInt(12)) {
                    case 0 -> Edit.BROKEN_INSTALL;
                    case 1 -> Edit.BROKEN_SERVER;
                    case 2 -> Edit.BROKEN_PAGE;
                    case 3, 4, 5 -> Edit.INSTALL;
                    default -> Edit.PAGE;
                });
    }

    /** Looks at the preview after the verdict, and also before it if the change is broken. */
    void build(Edit edit) {
        int version = submit(edit);
        if (edit.error != null) {
            visit();
        }
        verdict(version);
        visit();
        order();
    }

    private void order() {
        Project before = stored();
        if (before.liveVersion() != null) {
            String id = Hashes.randomToken();
            persist(api -> atPreview(before, api, "/order/" + id).post(RequestBody.EMPTY));
            orders.add(new Order(
                    id,
                    Instant.now(),
                    Stream.of(before, stored())
                            .map(Project::sandboxId)
                            .filter(Objects::nonNull)
                            .collect(Collectors.toSet())));
        }
    }

    String storedOrders() {
        Project project = stored();
        return persist(api -> atPreview(project, api, "/orders")).text();
    }

    /** It prints the marks of all commands that have run in the workspace, its own last. A log makes no version. */
    private void runCommand() {
        String script = "echo %s >>ran.log; cat ran.log".formatted(Hashes.randomToken());
        int id = call("POST", "/commands", Map.of("command", script)).path("id").asInt();
        commands.add(awaitEnd("/commands/" + id));
    }

    private static Request.Builder atPreview(Project project, Cluster.Api api, String path) {
        return new Request.Builder().url("http://" + project.previewLabel() + ".localhost:" + api.gatewayPort() + path);
    }

    int submit(Edit edit) {
        String text = Hashes.randomToken();
        String script = edit.changesInstall() ? edit.installScript(text) : installScript;
        if (edit == Edit.INSTALL) {
            installScript = script;
        }
        int version = call("POST", "/builds", Map.of("files", App.files(edit.files(text, script, hasPackage))))
                .path("version")
                .asInt();
        assertThat(accepted.put(version, new Accepted(edit, text))).isNull();
        return version;
    }

    JsonNode verdict(int version) {
        return awaitEnd("/builds/" + version);
    }

    private JsonNode awaitEnd(String path) {
        return Cluster.soon()
                .alias(name + path + " ends")
                .until(
                        () -> call("GET", path, null),
                        build -> !List.of("queued", "running")
                                .contains(build.path("status").asString()));
    }

    /** Asks for a pause or a stop, and waits for it. */
    void ask(String wish) {
        call("POST", "/" + wish, Map.of());
        Cluster.soon().alias(name + ": " + wish).until(() -> stored().wish() == null);
    }

    /** The page must be that of a version that was live during the visit. */
    void visit() {
        Project before = stored();
        if (before.liveVersion() == null) {
            return;
        }
        String page = persist(api -> atPreview(before, api, "/")).text();
        assertThat(page)
                .as("the preview of %s, with version %d live", name, before.liveVersion())
                .isIn(page(before), page(stored()));
        visits++;
    }

    /** The error that a version's files must give, or null. */
    ErrorCode deserves(int version) {
        Edit edit = accepted.get(version).edit();
        return hasPackage && edit == Edit.BROKEN_INSTALL ? ErrorCode.INSTALL_SCRIPT_FAILED : edit.error;
    }

    int visits() {
        return visits;
    }

    Project stored() {
        return Cluster.patiently(() -> cluster.store.projects().byName(Tenants.DEFAULT, name))
                .orElseThrow();
    }

    Cluster.Api api() {
        return cluster.apis.get(node);
    }

    void delete() {
        persist(api -> request(api, "").delete());
    }

    Request.Builder request(Cluster.Api api, String path) {
        return new Request.Builder()
                .url("http://127.0.0.1:" + api.port() + "/v1/projects/" + name + path)
                .header("Authorization", "Bearer " + cluster.apiKey);
    }

    private String page(Project project) {
        return "<h1>" + accepted.get(project.liveVersion()).text() + "</h1>";
    }

    private JsonNode call(String method, String path, Object body) {
        String key = Hashes.randomToken();
        return persist(api -> body == null
                        ? request(api, path).header("Prefer", "wait=30")
                        : request(api, path)
                                .header("Idempotency-Key", key)
                                .method(
                                        method,
                                        RequestBody.create(
                                                JsonMapper.shared().writeValueAsBytes(body),
                                                MediaType.get("application/json"))))
                .json();
    }

    /** Sends a request again, to the other node, after a broken connection, a 429 or a 5xx. */
    private Reply persist(Function<Cluster.Api, Request.Builder> request) {
        return Cluster.soon()
                .alias(name + " gets an answer to "
                        + request.apply(api()).build().url().encodedPath())
                .pollInterval(Duration.ofMillis(250))
                .until(() -> attempt(request.apply(api())), Optional::isPresent)
                .orElseThrow();
    }

    private Optional<Reply> attempt(Request.Builder request) {
        try {
            Reply reply = Reply.to(request);
            if (reply.status() < 500 && reply.status() != 429) {
                return Optional.of(reply);
            }
        } catch (UncheckedIOException nodeIsDown) {
            // The other one is tried next.
        }
        node = 1 - node;
        return Optional.empty();
    }
}
