package dev.pawl.dev.upgrade;

import static dev.pawl.dev.chaos.Cluster.soon;
import static dev.pawl.dev.e2e.App.assertStatus;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pawl.dev.chaos.Node;
import dev.pawl.dev.e2e.App;
import dev.pawl.e2b.client.SandboxInfo;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import tools.jackson.databind.JsonNode;

/** A release is killed in the middle of its work, and today's code goes on with its database, Temporal and sandboxes. */
@Tag("full")
class TakeoverTest {
    private static final List<String> PROJECTS = List.of("paused", "awake", "serving", "commanded", "installing");

    private static final String INSTALL = """
            echo began >>/tmp/installs; echo installing
            until [ -e /tmp/go ]; do sleep 0.1; done
            echo ended >>/tmp/installs; echo installed""";

    private static final String COMMAND = """
            echo once >>runs.txt; echo before
            until [ -e /tmp/killed ]; do sleep 0.1; done; echo between; touch /tmp/printed
            until [ -e /tmp/go ]; do sleep 0.1; done; echo after; echo warned >&2; echo late >late.txt; exit 5""";

    /** The number and start time of each process of Pawl's own program, such as the sidecar and the supervisor. */
    private static final String PAWLS_PROCESSES =
            "for pid in $(pgrep -f '^(node sidecar.mjs|pawl) *$'); do cut -d' ' -f1,2,22 /proc/$pid/stat || true; done";

    @AutoClose
    private Deployment deployment;

    private Caller caller;

    @ParameterizedTest(name = "{0}")
    @MethodSource("dev.pawl.dev.upgrade.Release#all")
    void nothingIsLost(Release release) throws IOException {
        Code released = release.code();
        deployment = new Deployment("takeover-" + release, Engine.POSTGRESQL);
        List<Node> nodes = start(released);
        buildProjects();
        Map<String, List<String>> releasedProcesses = Stream.of(
                        preview("paused"), preview("awake"), preview("serving"), workspace("serving"))
                .collect(Collectors.toMap(sandbox -> sandbox, this::pawlsProcesses));
        assertThat(releasedProcesses.values()).allMatch(processes -> !processes.isEmpty());
        assertThat(caller.await("POST", "~paused/pause", null).path("state").asString())
                .isEqualTo("paused");
        beginWork();
        releasedProcesses.put(installingSandbox(), pawlsProcesses(installingSandbox()));
        releasedProcesses.put(preview("commanded"), pawlsProcesses(preview("commanded")));
        Map<String, JsonNode> before = PROJECTS.stream().collect(Collectors.toMap(name -> name, this::project));
        String commandsSandbox = workspace("commanded");
        List<String> sandboxes = deployment.e2b.sandboxIds();

        nodes.forEach(Node::kill);
        deployment.inSandbox(commandsSandbox, "touch /tmp/killed; until [ -e /tmp/printed ]; do sleep 0.1; done");
        start(Code.TODAY);

        assertTheInstallGoesOn();
        assertTheCommandsEndOnce();
        assertThat(project("paused").path("state").asString()).isEqualTo("paused");
        before.forEach((name, project) -> {
            assertThat(project(name).path("previewUrl")).isEqualTo(project.path("previewUrl"));
            assertServes(name, name);
        });
        JsonNode services = before.get("serving").at("/settings/services");
        assertThat(services).hasSize(2).allSatisfy(this::assertAnswers);
        soon().untilAsserted(() -> releasedProcesses.forEach((sandbox, processes) -> assertThat(pawlsProcesses(sandbox))
                .as("the release's sidecar and supervisor in %s", sandbox)
                .doesNotContainAnyElementsOf(processes)));
        assertTheServicesRestart(services);
        assertWorkGoesOn();
        assertNoSandboxIsLostOrLeft(sandboxes);
    }

    private List<Node> start(Code code) {
        Deployment.Api api = deployment.startApi(code, Map.of());
        List<Node> nodes = List.of(deployment.startWorker(code), api.node());
        nodes.forEach(Node::awaitReady);
        caller = api.caller();
        return nodes;
    }

    private void buildProjects() {
        PROJECTS.forEach(name -> caller.submit("PATCH", "~" + name, Map.of("pauseAfterSeconds", 3600)));
        caller.submit("PATCH", "~serving", Map.of("services", SampleApp.SERVICES));
        for (String name : List.of("paused", "awake", "serving", "commanded")) {
            assertStatus(caller.build(name, SampleApp.files(page(name))), "ready");
        }
        project("serving").at("/settings/services").forEach(this::assertAnswers);
    }

    /** Leaves an install and a command running, and a command waiting. */
    private void beginWork() {
        String manifest = "{\"scripts\": {\"start\": \"node server.js\", \"postinstall\": \"sh install.sh\"}}";
        Map<String, String> files =
                SampleApp.files(page("installing"), "package.json", manifest, "install.sh", INSTALL);
        caller.submit("POST", "~installing/builds", Map.of("files", App.files(files)));
        caller.submit("POST", "~commanded/commands", Map.of("command", COMMAND));
        caller.submit("POST", "~commanded/commands", Map.of("command", "cat runs.txt late.txt"));
        soon().until(() -> installLog().contains("installing"));
        soon().until(() ->
                caller.get("~commanded/commands/1").path("stdout").asString("").contains("before"));
    }

    private void assertTheInstallGoesOn() {
        soon().until(() -> caller.get("~installing/builds/1")
                .path("steps")
                .valueStream()
                .anyMatch(step -> step.path("name").asString().equals("install")
                        && step.path("attempts").asInt() > 1));
        assertStatus(
                caller.send(caller.call("GET", "~installing/builds/1", null).waiting(3)), "running");
        deployment.inSandbox(installingSandbox(), "touch /tmp/go");
        assertStatus(caller.await("GET", "~installing/builds/1", null), "ready");
        assertThat(deployment.inSandbox(installingSandbox(), "cat /tmp/installs"))
                .isEqualTo("began\nended\n");
        // The lines since the killed worker's last heartbeat are stored again.
        assertThat(installLog()).containsSubsequence("installing", "installed");
    }

    private void assertTheCommandsEndOnce() {
        soon().until(() ->
                caller.get("~commanded/commands/1").path("stdout").asString().contains("between"));
        deployment.inSandbox(workspace("commanded"), "touch /tmp/go");
        JsonNode command = caller.await("GET", "~commanded/commands/1", null);
        assertStatus(command, "completed");
        assertThat(command.path("exitCode").asInt()).isEqualTo(5);
        assertThat(command.path("stdout").asString()).isEqualTo("before\nbetween\nafter\n");
        assertThat(command.path("stderr").asString()).isEqualTo("warned\n");
        int version = command.path("version").asInt();
        assertThat(caller.get("~commanded/files?content=true&glob=*.txt&version=" + version)
                        .findValuesAsString("content"))
                .containsExactly("late\n", "once\n");
        assertStatus(caller.await("GET", "~commanded/builds/" + version, null), "ready");
        assertThat(caller.await("GET", "~commanded/commands/2", null)
                        .path("stdout")
                        .asString())
                .isEqualTo("once\nlate\n");
    }

    private void assertTheServicesRestart(JsonNode services) {
        for (JsonNode service : services) {
            int pid = assertAnswers(service);
            caller.visit(service.path("url"), "/exit");
            soon().untilAsserted(() -> assertThat(assertAnswers(service)).isNotEqualTo(pid));
        }
        JsonNode inPreview = services.path(0);
        int pid = assertAnswers(inPreview);
        JsonNode restarted = caller.await("POST", "~serving/restart", null);
        assertThat(restarted.hasNonNull("lastError")).as(restarted::toString).isFalse();
        assertThat(assertAnswers(inPreview)).isNotEqualTo(pid);
    }

    private void assertWorkGoesOn() {
        for (String name : PROJECTS) {
            assertStatus(caller.build(name, Map.of("page.html", page("edited"))), "ready");
            assertServes(name, "edited");
        }
        for (String name : List.of("serving", "commanded")) {
            JsonNode command = caller.await("POST", "~" + name + "/commands", Map.of("command", "cat page.html"));
            assertThat(command.path("stdout").asString()).as(command::toString).isEqualTo(page("edited"));
        }
    }

    private void assertNoSandboxIsLostOrLeft(List<String> ofTheRelease) {
        assertThat(sandboxesOfProjects())
                .containsExactlyInAnyOrderElementsOf(ofTheRelease)
                .containsExactlyInAnyOrderElementsOf(caller.get("/projects").findValuesAsString("sandboxId"));
        PROJECTS.forEach(name -> caller.submit("DELETE", "~" + name, null));
        soon().untilAsserted(() -> assertThat(sandboxesOfProjects()).isEmpty());
    }

    /** The build that today's code finishes leaves a spare, which belongs to no project. */
    private List<String> sandboxesOfProjects() {
        return deployment.e2bClient.list(Map.of()).stream()
                .filter(sandbox -> !sandbox.metadata().containsKey("pawl-spare"))
                .map(SandboxInfo::id)
                .toList();
    }

    /** Gives the service's process number. */
    private int assertAnswers(JsonNode service) {
        JsonNode facts = caller.visit(service.path("url"), "/facts").json();
        assertThat(facts.path("secret").asString()).isEqualTo(SampleApp.SERVICE_SECRET);
        assertThat(facts.path("greeting").asString()).isEqualTo(SampleApp.GREETING);
        return facts.path("pid").asInt();
    }

    private void assertServes(String name, String text) {
        assertThat(caller.visit(project(name).path("previewUrl"), "/").text()).contains(page(text));
    }

    private List<String> pawlsProcesses(String sandbox) {
        return deployment.inSandbox(sandbox, PAWLS_PROCESSES).lines().toList();
    }

    private List<String> installLog() {
        return caller.get("~installing/logs").findValuesAsString("line");
    }

    private JsonNode project(String name) {
        return caller.get("~" + name);
    }

    private String preview(String name) {
        return project(name).path("sandboxId").asString();
    }

    /** The API names a project's sandbox only once a build has passed. */
    private String installingSandbox() {
        return deployment.e2bClient.list(Map.of()).stream()
                .filter(sandbox -> sandbox.metadata().toString().contains(".installing."))
                .findFirst()
                .orElseThrow()
                .id();
    }

    private String workspace(String name) {
        return project(name).at("/workspace/sandboxId").asString();
    }

    private static String page(String text) {
        return "<h1>" + text + "</h1>";
    }
}
