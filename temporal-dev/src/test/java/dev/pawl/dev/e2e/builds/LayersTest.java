package dev.pawl.dev.e2e.builds;

import static dev.pawl.dev.e2e.App.assertError;
import static dev.pawl.dev.e2e.App.assertStatus;
import static dev.pawl.dev.e2e.App.nodeApp;
import static dev.pawl.dev.e2e.App.steps;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.pawl.activities.cleanup.Sweeps;
import dev.pawl.dev.e2e.App;
import dev.pawl.dev.e2e.Shell;
import dev.pawl.dev.e2e.Stack;
import dev.pawl.domain.build.Dependencies;
import dev.pawl.e2b.client.E2bClient;
import dev.pawl.e2b.client.NewSandbox;
import dev.pawl.e2b.local.Fault;
import dev.pawl.e2b.local.Operation;
import dev.pawl.e2b.local.PlanLimits;
import dev.pawl.store.sandbox.Layer;
import dev.pawl.store.sandbox.SandboxRecord;
import dev.pawl.workflows.cleanup.CleanupRules;
import dev.pawl.workflows.cleanup.Sweep;
import io.temporal.client.WorkflowClient;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

class LayersTest {
    private static final String TREE =
            "node -p 'Object.entries(require(\"./node_modules/.package-lock.json\").packages).map(([path, p]) => path + \"@\" + p.version).join()'";

    /** Its install script swaps a Node launcher for the native program, which shows whether the script ran. */
    private static final String ESBUILD = "\"esbuild\": \"^0.25.0\"";

    private static final String ESBUILD_SCRIPT_RAN = "head -c 4 node_modules/esbuild/bin/esbuild | grep -q ELF";

    private static Stack stack;

    @BeforeAll
    static void start() {
        stack = Stack.start(Map.of("pawl.layers", "true"));
    }

    @AfterAll
    static void stop() {
        stack.close();
    }

    @AfterEach
    void forgetLayers() {
        awaitLayers();
        stack.e2b().script().reset();
        stack.store().layers().all().forEach(layer -> stack.store().layers().retire(layer.id()));
    }

    @Test
    void anotherAppAndARebuildStartFromTheLayerWithTheSamePackages() {
        String dependencies = ESBUILD + ", \"ms\": \"^2.1.0\"";
        try (App first = stack.newApp("first");
                App second = stack.newApp("second");
                App scripted = stack.newApp("scripted")) {
            assertThat(steps(ready(first, app("first", "", dependencies)))).contains("install");
            assertThat(awaitLayers()).containsExactly(Layer.State.READY);

            assertThat(steps(ready(second, app("second", ", \"lint\": \"eslint\"", dependencies))))
                    .doesNotContain("install");
            assertThat(second.inSandbox(TREE).stdout())
                    .contains("ms@2")
                    .isEqualTo(first.inSandbox(TREE).stdout());
            assertThat(second.inSandbox(ESBUILD_SCRIPT_RAN + " && ls -A")
                            .stdout()
                            .lines())
                    .containsExactlyInAnyOrder(
                            "node_modules", "package.json", "package-lock.json", "page.html", "server.js");

            ready(scripted, app("scripted", ", \"postinstall\": \"echo ran >>log\"", dependencies));
            assertThat(scripted.inSandbox("cat log").stdout()).isEqualTo("ran\n");

            first.call("POST", "/stop", null);
            assertThat(first.visit("/").text()).contains("first");
            assertThat(origin(first).exact()).isTrue();
            assertThat(awaitLayers()).as("made once").hasSize(1);
        }
    }

    @Test
    @Tag("full")
    void aNearSetEndsWithWhatACleanInstallGivesAndRunsEachScript() {
        String common = ESBUILD + ", \"ms\": \"^2.1.0\", \"is-number\": \"^7.0.0\"";
        Map<String, String> near =
                app("near", ", \"postinstall\": \"echo ran >>log\"", common + ", \"is-odd\": \"^3.0.0\"");
        try (App known = stack.newApp("known");
                App app = stack.newApp("near")) {
            ready(known, app("known", "", common + ", \"picocolors\": \"^1.0.0\""));
            awaitLayers();

            ready(app, near);

            assertThat(origin(app).exact()).isFalse();
            assertThat(app.inSandbox(ESBUILD_SCRIPT_RAN + " && cat log").stdout())
                    .isEqualTo("ran\n");
            String clean = app.inSandbox(
                            "mkdir /tmp/clean && cp package.json /tmp/clean && cd /tmp/clean && npm install >/dev/null && "
                                    + TREE)
                    .stdout();
            assertThat(app.inSandbox(TREE).stdout())
                    .contains("is-odd")
                    .doesNotContain("picocolors")
                    .isEqualTo(clean);
        }
    }

    @Test
    @Tag("full")
    void aBrokenFirstBuildLeavesALayerForItsFixThatOtherTenantsDoNotGet() {
        Map<String, String> files = new HashMap<>(app("broken", "", "\"ms\": \"2.1.2\""));
        files.put("page.html", "<script>missing()</script>");
        try (App app = stack.newApp("broken")) {
            assertError(app.build(files), "failed", "RUNTIME_ERROR");
            awaitLayers();

            assertThat(steps(ready(app, Map.of("page.html", "fixed")))).doesNotContain("install");
            Dependencies made = stack.store().layers().source(origin(app).layer());
            assertThat(made.files()).containsOnlyKeys("package.json");
            assertThat(stack.store().layers().exact("another", made.key())).isEmpty();
            assertThat(stack.store().layers().family("another", made.family())).isEmpty();
        }
    }

    @Test
    @Tag("full")
    void aPlanThatRefusesSnapshotsJustInstalls() {
        stack.e2b().script().always(Operation.SNAPSHOT, Fault.status(403));
        try (App first = stack.newApp("refused");
                App second = stack.newApp("refused")) {
            ready(first, app("first", "", "\"ms\": \"2.1.1\""));
            assertThat(awaitLayers()).containsExactly(Layer.State.FAILED);

            assertThat(steps(ready(second, app("second", "", "\"ms\": \"2.1.1\""))))
                    .contains("install");
            assertThat(awaitLayers()).containsExactly(Layer.State.FAILED);
            assertThat(stack.e2b().sandboxIds()).hasSize(2);
        }
    }

    @Test
    @Tag("full")
    void aLayerFitsAPlanThatIsShorterThanItsInstallMayBeAndOutlastsAShortageOfCapacity() {
        // The lease is 10 minutes, and an install may take another 10.
        stack.e2b().script().limits(PlanLimits.DEFAULT.withMaxLifetime(Duration.ofMinutes(15)));
        try (App first = stack.newApp("crowded");
                App second = stack.newApp("crowded")) {
            ready(first, app("first", "", "\"ms\": \"2.0.0\""));
            assertThat(awaitLayers()).containsExactly(Layer.State.READY);

            stack.e2b()
                    .script()
                    .times(3, Operation.CREATE, Fault.noCapacity())
                    .once(Operation.CREATE, Fault.placementTimeout());

            assertThat(steps(ready(second, app("second", "", "\"ms\": \"2.0.0\""))))
                    .doesNotContain("install");
            assertThat(awaitLayers()).containsExactly(Layer.State.READY);
        }
    }

    @Test
    @Tag("full")
    void aSnapshotThatVanishedIsNoFaultOfTheBuild() {
        try (App first = stack.newApp("vanished");
                App second = stack.newApp("vanished")) {
            ready(first, app("first", "", "\"ms\": \"2.1.0\""));
            awaitLayers();
            stack.e2b().snapshotIds().forEach(stack.bean(E2bClient.class)::deleteSnapshot);

            assertThat(steps(ready(second, app("second", "", "\"ms\": \"2.1.0\""))))
                    .contains("install");
        }
    }

    @Test
    @Tag("full")
    void cleanupRemovesARetiredLayersSnapshotsOnceNoSandboxNeedsThemAndSparesOthers() {
        E2bClient e2b = stack.bean(E2bClient.class);
        String other = e2b.create(NewSandbox.of("pawl", Duration.ofMinutes(1))).id();
        String foreign =
                e2b.createSnapshot(other, "pawl-000000000000-abc-whole").id();
        e2b.kill(other);
        try (App first = stack.newApp("retired");
                App second = stack.newApp("retired")) {
            ready(first, app("first", "", "\"ms\": \"2.0.0\""));
            awaitLayers();
            ready(second, app("second", "", "\"ms\": \"2.0.0\""));
            cleanUp();
            assertThat(stack.e2b().snapshotIds()).hasSize(3);

            stack.store().layers().retire(origin(second).layer());
            cleanUp();
            assertThat(stack.e2b().snapshotIds())
                    .containsExactlyInAnyOrder(foreign, origin(second).snapshot());
        }
        cleanUp();
        assertThat(stack.e2b().snapshotIds()).containsExactly(foreign);
    }

    @Test
    @Tag("full")
    void aNearLayersPackageFromAnotherTarballIsNotKept() {
        String common = "\"ms\": \"2.1.3\", \"is-number\": \"7.0.0\", \"picocolors\": \"1.1.1\"";
        try (App source = stack.newApp("source");
                App forked = stack.newApp("forked");
                App app = stack.newApp("honest")) {
            ready(source, app("source", "", common));
            JsonNode lock = JsonMapper.shared()
                    .readTree(source.inSandbox("cat package-lock.json").stdout());
            String older = source.inSandbox("npm view ms@2.0.0 dist --json").stdout();
            forgetLayers();
            Map<String, String> honest = app("honest", "", common + ", \"is-odd\": \"3.0.1\"");
            honest.put("package-lock.json", lock.toString());
            JsonNode dist = JsonMapper.shared().readTree(older);
            lock.withObject("/packages/node_modules~1ms")
                    .put("resolved", dist.path("tarball").asString())
                    .put("integrity", dist.path("integrity").asString());
            Map<String, String> fork = app("forked", "", common);
            fork.put("package-lock.json", lock.toString());
            ready(forked, fork);
            awaitLayers();

            ready(app, honest);

            assertThat(origin(app).exact()).isFalse();
            assertThat(app.inSandbox("node -p 'require(\"ms/package.json\").version'")
                            .stdout())
                    .isEqualTo("2.1.3\n");
        }
    }

    @Test
    @Tag("full")
    void askingForLatestMovesAPackageAndBrokenWorksLockfileIsLeftBehind() {
        String version = "node -p 'require(\"ms/package.json\").version'";
        try (App app = stack.newApp("latest")) {
            ready(app, app("latest", "", "\"ms\": \"2.0.0\""));
            assertStatus(app.change(Map.of("addPackages", List.of("ms@^2.0.0"))), "ready");
            assertStatus(
                    app.change(Map.of(
                            "addPackages",
                            List.of("ms@2.1.1"),
                            "files",
                            App.files(Map.of("page.html", "<script>missing()</script>")))),
                    "rolled_back");

            assertStatus(app.change(Map.of("base", "live", "addPackages", List.of("is-number@7"))), "ready");
            assertThat(app.inSandbox(version).stdout()).isEqualTo("2.0.0\n");

            assertStatus(app.change(Map.of("addPackages", List.of("ms@latest"))), "ready");
            assertThat(app.inSandbox(version).stdout())
                    .isEqualTo(app.inSandbox("npm view ms version").stdout());
        }
    }

    @Test
    @Tag("full")
    void aWorkspaceStartsFromTheLayerAndItsLockfileIsNoChange() {
        try (App app = stack.newApp("workspace")) {
            ready(app, app("workspace", "", "\"ms\": \"^2.1.0\""));
            awaitLayers();
            Shell shell = new Shell(app);

            assertThat(shell.stdout("node -p 'require(\"ms\")(1000)'")).isEqualTo("1s\n");
            assertThat(shell.sandbox(stack).origin().exact()).isTrue();
            int broken = app.submit(Map.of("files", App.files(Map.of("package.json", "{")), "build", false));
            shell.run("test -e package-lock.json -a -e node_modules/ms");
            assertThat(app.project().path("headVersion").asInt()).isEqualTo(broken);

            app.call("POST", "/restore", Map.of("version", 1));
            assertStatus(
                    app.verdict(
                            shell.run("npm install is-number@7").path("version").asInt()),
                    "ready");
            assertThat(app.inSandbox("ls node_modules").stdout()).contains("is-number");
        }
    }

    private static void cleanUp() {
        Duration day = Duration.ofDays(1);
        CleanupRules rules = new CleanupRules(false, 100, 100, day, day, day, day);
        Sweeps sweeps = stack.bean(Sweeps.class);
        Stream.of(Sweep.LAYERS, Sweep.SNAPSHOTS).forEach(sweep -> sweeps.sweep(sweep, rules, ""));
    }

    private static Map<String, String> app(String name, String moreScripts, String dependencies) {
        Map<String, String> files = new HashMap<>(nodeApp(name));
        files.put(
                "package.json",
                "{\"name\": \"%s\", \"scripts\": {\"start\": \"node server.js\"%s}, \"dependencies\": {%s}}"
                        .formatted(name, moreScripts, dependencies));
        return files;
    }

    private static JsonNode ready(App app, Map<String, String> files) {
        JsonNode build = app.build(files);
        assertStatus(build, "ready");
        return build;
    }

    private static SandboxRecord.Origin origin(App app) {
        return stack.store()
                .sandboxes()
                .get(app.stored().sandbox())
                .orElseThrow()
                .origin();
    }

    /** A build asks for its layer after its verdict, so this waits for both kinds of workflow. */
    private static List<Layer.State> awaitLayers() {
        await().atMost(Duration.ofSeconds(60))
                .during(Duration.ofMillis(700))
                .until(() -> stack.bean(WorkflowClient.class)
                        .listExecutions(
                                "ExecutionStatus = 'Running' and WorkflowType in ('BuildWorkflow', 'LayerWorkflow')")
                        .findAny()
                        .isEmpty());
        return stack.store().layers().all().stream()
                .map(Layer::state)
                .filter(state -> state != Layer.State.RETIRED)
                .toList();
    }
}
