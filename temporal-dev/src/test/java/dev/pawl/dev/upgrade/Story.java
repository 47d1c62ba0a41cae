package dev.pawl.dev.upgrade;

import static dev.pawl.dev.chaos.Cluster.soon;
import static dev.pawl.dev.e2e.App.assertStatus;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pawl.dev.e2e.App;
import dev.pawl.e2b.local.Fault;
import dev.pawl.e2b.local.Operation;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import tools.jackson.databind.JsonNode;

/**
 * What a release's users do to fill its fixture. {@link StoredDataTest} looks for the same projects and secrets in
 * every release's, so add to it and rename nothing.
 */
final class Story {
    static final String COMMAND_SECRET = "secret-of-a-command";

    /** The warning is for a build to store. All apps show the same, so that one screenshot serves them all. */
    private static final String PAGE = "<p>Shop</p><script>console.error('Low stock')</script>";

    /** Each call that had an Idempotency-Key. */
    final List<Call> repeatable = new ArrayList<>();

    private final Deployment deployment;
    private final Caller owner;
    private final Caller operator;

    Story(Deployment deployment, Caller owner) {
        this.deployment = deployment;
        this.owner = owner;
        this.operator = owner.withKey(Deployment.OPERATOR_KEY);
    }

    /** Gives the key. */
    String addKey(String label) {
        return operator.submit("POST", "/keys", Map.of("tenant", "limited", "label", label))
                .path("key")
                .asString();
    }

    /** Gives the key. */
    String addRevokedKey() {
        JsonNode key = owner.submit("POST", "/keys", Map.of("label", "Revoked"));
        owner.submit("DELETE", "/keys/" + key.path("id").asString(), null);
        return key.path("key").asString();
    }

    /** Gives the one that is enabled, with its secret. */
    JsonNode addWebhooks(String url) {
        owner.submit("POST", "/webhooks", Map.of("url", url + "/off", "enabled", false));
        List<String> events = List.of("build.rolled_back", "build.failed", "project.paused");
        return owner.submit(
                "POST", "/webhooks", Map.of("url", url + "/on", "events", events, "description", "Bad news"));
    }

    void configureTheShop() {
        owner.submit(
                "PATCH",
                "~shop",
                Map.ofEntries(
                        Map.entry("env", Map.of("SECRET", SampleApp.APP_SECRET)),
                        Map.entry("startCommand", "node server.js"),
                        Map.entry("port", 4000),
                        Map.entry("checkPaths", List.of("/about")),
                        Map.entry("template", "pawl"),
                        Map.entry("services", SampleApp.SERVICES),
                        Map.entry("pauseAfterSeconds", 604_800)));
    }

    /** While there is nothing to remove, for its note of each sweep. */
    void cleanUp() throws IOException {
        deployment.triggerCleanup();
        soon().until(() -> deployment.database.column("select name from sweeps").contains("CONTENTS"));
    }

    /** Leaves it running, and a layer of its dependencies ready. */
    void buildTheShop() {
        List<Map<String, ?>> files = new ArrayList<>(App.files(appThatNeeds("ms", "2.1.3")));
        files.add(Map.of("path", "bin/d\u00e9j\u00e0 vu", "content", "AP+A", "encoding", "base64", "executable", true));
        assertStatus(
                once(owner, "~shop/builds", Map.of("files", files, "message", "Open the caf\u00e9's shop")), "ready");
        soon().until(() -> !deployment
                .database
                .column("select id from layers where state = 'READY' and access is null")
                .isEmpty());
        Map<String, ?> broken = Map.of(
                "files",
                App.files(Map.of("page.html", PAGE + "<script>missing()</script>")),
                "delete",
                List.of("bin"),
                "base",
                "live",
                "baseVersion",
                1);
        assertStatus(once(owner, "~shop/builds", broken), "rolled_back");
        assertStatus(once(owner, "~shop/restore", Map.of("version", 1)), "ready");
    }

    /** Its command leaves a version, an artifact, a warning and a conflict. */
    void workInTheShop() {
        owner.submit("PUT", "~shop/attachments/prices.csv", "tea,3\n".getBytes(UTF_8));
        String script = """
                echo out; echo err >&2; echo new >new.txt; echo mine >both.txt; ln -s new.txt link
                cp ~/attachments/prices.csv ~/output/display; until [ -e /tmp/go ]; do sleep 0.1; done; exit 3""";
        // Out of order, since a request's hash may depend on the order.
        Map<String, String> env = new TreeMap<>(Map.of("A", "", "B", "b")).reversed();
        submitOnce(owner, "~shop/commands", Map.of("command", script, "env", env, "timeoutSeconds", 99));
        awaitOutput("shop");
        owner.submit("POST", "~shop/builds", Map.of("files", App.files(Map.of("both.txt", "theirs")), "build", false));
        deployment.inSandbox(workspaceOf("shop"), "touch /tmp/go");
        assertStatus(owner.await("GET", "~shop/commands/1", null), "completed");
        assertStatus(owner.await("GET", "~shop/builds/head", null), "ready");
    }

    /** Leaves a paused sandbox that was made from a layer. */
    void copyTheShop() {
        assertStatus(
                once(owner, "~copy/imports", Map.of("project", "shop", "version", 1))
                        .path("build"),
                "ready");
        owner.await("POST", "~copy/pause", null);
    }

    /** Leaves an error in each place that keeps one. */
    void failAtEverything() {
        List<?> services = List.of(Map.of("name", "dead", "command", "exit 1", "port", 6060));
        owner.submit("PATCH", "~broken", Map.of("installCommand", "echo no; exit 1", "services", services));
        assertStatus(owner.build("broken", Map.of("index.html", PAGE)), "failed");
        owner.submit("POST", "~broken/commands", Map.of("command", "echo out; sleep 99"));
        awaitOutput("broken");
        deployment.e2bClient.kill(workspaceOf("broken"));
        assertStatus(owner.await("GET", "~broken/commands/1", null), "failed");
        assertStatus(owner.await("POST", "~broken/commands", Map.of("command", "true")), "completed");
    }

    /** Each other way to make a version. */
    void storeDrafts() throws IOException {
        once(owner, "~drafts/imports/archive?build=false&subfolder=app&message=Unpack", zip());
        String archive = Base64.getEncoder().encodeToString(zip());
        once(owner, "~drafts/tools/import_project", Map.of("archive", archive, "build", false));
        once(owner, "~drafts/tools/write_file", Map.of("path", "a.txt", "content", "a", "build", false));
        once(
                owner,
                "~drafts/tools/apply_changes",
                Map.of("addPackages", List.of("ms@2"), "delete", List.of("a.txt"), "build", false));
        once(
                owner,
                "~drafts/builds",
                Map.of("removePackages", List.of("ms"), "files", List.of(), "replace", false, "build", false));
    }

    /** E2B never answers for its snapshot, so the layer keeps its sandbox. */
    void beginALayer() {
        deployment.e2b.script().always(Operation.SNAPSHOT, Fault.stall(App.PATIENCE));
        assertStatus(owner.build("layered", appThatNeeds("isarray", "2.0.5")), "ready");
        soon().until(() -> !deployment
                .database
                .column("select id from layers where access is not null")
                .isEmpty());
        owner.await("POST", "~layered/stop", null);
    }

    /** Leaves a cancelled build, a superseded one, and one that waits. */
    void waitAtALimit(Caller limited) {
        operator.submit("PUT", "/tenants/limited/limits", Map.of("sandboxes", 0, "projects", 5));
        limited.submit("POST", "~shop/builds", Map.of("files", App.files(Map.of("index.html", PAGE))));
        awaitWaiting(limited, 1);
        submitOnce(limited, "~shop/builds", null);
        submitOnce(limited, "~shop/tools/restore", Map.of("version", 1));
        limited.submit("POST", "~shop/builds/1/cancel", null);
        awaitWaiting(limited, 3);
    }

    /** With no worker, these stay in the store. */
    void askForMore() {
        owner.submit("POST", "~copy/stop", null);
        owner.submit("POST", "~broken/stop", null);
        submitOnce(
                owner,
                "~shop/tools/run_command",
                Map.of("command", "echo \"$PWD $WORD\"", "cwd", "/tmp", "env", Map.of("WORD", COMMAND_SECRET)));
    }

    private JsonNode once(Caller caller, String path, Object body) {
        JsonNode reply = caller.send(keyed(caller, path, body).waiting(App.PATIENCE.toSeconds()));
        assertThat(reply.path("ok").asBoolean(true)).as(reply::toString).isTrue();
        return reply;
    }

    private void submitOnce(Caller caller, String path, Object body) {
        caller.send(keyed(caller, path, body));
    }

    private Call keyed(Caller caller, String path, Object body) {
        repeatable.add(caller.call("POST", path, body)
                .withHeader("Idempotency-Key", "request-" + repeatable.size())
                .waiting(0));
        return repeatable.getLast();
    }

    private void awaitOutput(String project) {
        soon().until(() -> owner.get("~" + project + "/commands/1")
                .path("stdout")
                .asString("")
                .contains("out"));
    }

    private static void awaitWaiting(Caller caller, int version) {
        soon().until(() -> caller.get("~shop/builds/" + version)
                .findValuesAsString("status")
                .contains("waiting"));
    }

    private String workspaceOf(String project) {
        return owner.get("~" + project).at("/workspace/sandboxId").asString();
    }

    /** Its lockfile names no registry. */
    private static Map<String, String> appThatNeeds(String name, String version) {
        return SampleApp.files(
                PAGE,
                "package.json",
                "{\"scripts\": {\"start\": \"node server.js\"}, \"dependencies\": {\"%s\": \"%s\"}}"
                        .formatted(name, version),
                ".npmrc",
                "omit-lockfile-registry-resolved=true\n");
    }

    private static byte[] zip() throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (ZipOutputStream zip = new ZipOutputStream(bytes)) {
            zip.putNextEntry(new ZipEntry("app/package.json"));
            zip.write("{}".getBytes(UTF_8));
        }
        return bytes.toByteArray();
    }
}
