package dev.pawl.dev.e2e.spares;

import static dev.pawl.dev.e2e.App.assertError;
import static dev.pawl.dev.e2e.App.assertStatus;
import static dev.pawl.dev.e2e.App.nodeApp;
import static dev.pawl.store.sandbox.Spare.State.READY;
import static dev.pawl.store.sandbox.Spare.State.UNPAUSED;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.pawl.dev.e2e.App;
import dev.pawl.e2b.client.E2bClient;
import dev.pawl.e2b.client.NewSandbox;
import dev.pawl.e2b.local.Fault;
import dev.pawl.e2b.local.Operation;
import dev.pawl.e2b.local.PlanLimits;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

class SparesTest extends WithSpares {
    private static final String TREE =
            "node -p 'Object.entries(require(\"./node_modules/.package-lock.json\").packages).map(([path, p]) => path + \"@\" + p.version).sort().join()'";
    /** Its install script swaps a Node launcher for the native program, which shows whether the script ran. */
    private static final String ESBUILD = "\"esbuild\": \"^0.25.0\"";

    private static final String ESBUILD_SCRIPT_RAN = "head -c 4 node_modules/esbuild/bin/esbuild | grep -q ELF";
    private static final String MS = "\"ms\": \"^2.1.0\"";

    @Test
    @Tag("full")
    void anotherAppAndARebuildSkipTheInstallAndGetTheSamePackages() {
        try (App first = stack.newApp("first");
                App second = stack.newApp("second")) {
            assertThat(stepsOf(first, app("first", "", ESBUILD + ", " + MS))).contains("install");
            assertThat(awaitSpares()).containsExactly(READY, READY);

            assertThat(stepsOf(second, app("second", ", \"lint\": \"eslint\"", ESBUILD + ", " + MS)))
                    .doesNotContain("install");
            assertThat(second.inSandbox(TREE).stdout())
                    .contains("ms@2")
                    .isEqualTo(first.inSandbox(TREE).stdout());
            assertThat(second.inSandbox(ESBUILD_SCRIPT_RAN + " && ls -A")
                            .stdout()
                            .lines())
                    .containsExactlyInAnyOrder(
                            "node_modules", "package.json", "package-lock.json", "page.html", "server.js");
            assertThat(awaitSpares()).containsExactly(READY, READY);

            cleanUp();
            assertThat(stack.e2b().sandboxIds()).hasSize(4);
            first.call("POST", "/stop", null);
            assertThat(first.visit("/").text()).contains("first");
            assertThat(packagesInSpareOf(first)).containsExactly("esbuild", "ms");
            assertThat(first.get("/data").path("files")).isEmpty();
        }
    }

    @Test
    @Tag("full")
    void anAppWithMorePackagesEndsWithWhatACleanInstallGivesAndRunsEachScript() {
        teach(app("known", "", MS));
        try (App app = stack.newApp("more")) {
            stepsOf(app, app("more", ", \"postinstall\": \"echo ran >>log\"", MS + ", " + ESBUILD));

            assertThat(packagesInSpareOf(app)).containsExactly("ms");
            assertThat(app.inSandbox(ESBUILD_SCRIPT_RAN + " && cat log").stdout())
                    .isEqualTo("ran\n");
            assertThat(app.inSandbox(TREE).stdout())
                    .isEqualTo(app.inSandbox(
                                    "mkdir /tmp/clean && cp package.json /tmp/clean && cd /tmp/clean && npm install >/dev/null && "
                                            + TREE)
                            .stdout());
        }
    }

    @Test
    @Tag("full")
    void noAppGetsASpareInWhichAPackageThatItLacksHasBeenAndTheThirdGetsWhatTwoShare() {
        teach(app("first", "", MS + ", \"picocolors\": \"^1.0.0\""));
        try (App second = stack.newApp("second");
                App third = stack.newApp("third")) {
            stepsOf(second, app("second", "", MS + ", \"is-number\": \"^7.0.0\""));
            assertThat(spareOf(second).orElseThrow().dependencies()).isNull();
            awaitSpares();

            stepsOf(third, app("third", "", MS + ", \"isarray\": \"^2.0.0\""));
            assertThat(packagesInSpareOf(third)).containsExactly("ms");
            assertThat(third.inSandbox("ls node_modules").stdout().lines()).containsExactly("isarray", "ms");
        }
    }

    @Test
    @Tag("full")
    void aBrokenFirstBuildLeavesASpareForItsFix() {
        Map<String, String> files = app("broken", "", MS);
        files.put("page.html", "<script>missing()</script>");
        try (App app = stack.newApp("broken")) {
            assertError(app.build(files), "failed", "RUNTIME_ERROR");
            awaitSpares();

            assertThat(stepsOf(app, Map.of("page.html", "fixed"))).doesNotContain("install");
            assertThat(spareOf(app).orElseThrow().dependencies().files()).containsOnlyKeys("package.json");
            assertThat(stack.store().spares().ready("another")).isEmpty();
        }
    }

    @Test
    @Tag("full")
    void aPlanThatRefusesPausesPaysForOneTryUntilAProjectHasPaused() {
        stack.e2b().script().always(Operation.PAUSE, Fault.status(403));
        try (App first = stack.newApp("refused");
                App second = stack.newApp("refused");
                App third = stack.newApp("allowed")) {
            stepsOf(first, nodeApp("first"));
            assertThat(awaitSpares()).containsExactly(UNPAUSED);
            stack.e2b().script().clearRequests();

            stepsOf(second, app("second", "", MS));
            assertThat(awaitSpares()).containsExactly(UNPAUSED);
            assertThat(stack.e2b().script().requests(Operation.CREATE)).hasSize(1);
            assertThat(stack.e2b().sandboxIds()).hasSize(2);

            stack.e2b().script().reset();
            first.call("POST", "/pause", null);
            stepsOf(third, nodeApp("third"));
            assertThat(awaitSpares()).containsExactly(READY);
        }
    }

    @Test
    @Tag("full")
    void aRebuiltTemplateIsFollowedAtOnce() {
        teach(app("first", "", MS));
        stack.e2b().script().rebuildTemplates();
        try (App second = stack.newApp("second");
                App third = stack.newApp("third")) {
            assertThat(stepsOf(second, app("second", "", MS))).contains("install");
            assertThat(spareOf(second)).isEmpty();
            awaitSpares();

            assertThat(stepsOf(third, app("third", "", MS))).doesNotContain("install");
        }
    }

    @Test
    @Tag("full")
    void sparesThatVanishedAreNoFaultOfTheBuild() {
        teach(app("first", "", MS));
        stack.e2b().sandboxIds().forEach(stack.bean(E2bClient.class)::kill);
        try (App app = stack.newApp("second")) {
            assertThat(stepsOf(app, app("second", "", MS))).contains("install");
        }
    }

    @Test
    @Tag("full")
    void aSpareIsMadeWithinTheHourOfASmallPlanAndOutlastsABusyE2b() {
        stack.e2b().script().limits(PlanLimits.DEFAULT.withMaxLifetime(Duration.ofHours(1)));
        teach(app("first", "", MS));
        stack.e2b().script().times(2, Operation.RESUME, Fault.status(503));

        try (App app = stack.newApp("second")) {
            assertThat(stepsOf(app, app("second", "", MS))).doesNotContain("install");
        }
    }

    @Test
    @Tag("full")
    void aBurstClaimsEachSpareOnceAndMakesThePoolGrow() {
        teach(nodeApp("first"));
        List<App> apps = Stream.generate(() -> stack.newApp("burst")).limit(3).toList();
        try {
            apps.forEach(app -> app.submit(Map.of("files", App.files(nodeApp(app.name())))));

            for (App app : apps) {
                assertStatus(app.verdict(1), "ready");
                assertThat(app.visit("/").text()).contains(app.name());
            }
            assertThat(apps).filteredOn(app -> spareOf(app).isPresent()).isNotEmpty();
            assertThat(apps).map(app -> app.stored().sandboxId()).doesNotHaveDuplicates();
            assertThat(awaitSpares()).hasSizeBetween(2, 3);
        } finally {
            apps.forEach(App::close);
        }
    }

    @Test
    @Tag("full")
    void aSpareThatIsBeingMadeGivesItsSlotToABuild() {
        stack.e2b().script().limits(PlanLimits.DEFAULT.withConcurrentSandboxes(2));
        try (App first = stack.newApp("first");
                App second = stack.newApp("second")) {
            stepsOf(first, app("first", "", MS));
            await().until(() -> stack.e2b().sandboxIds().size() == 2);
            stack.e2b().script().latency(Operation.START, Duration.ofSeconds(2));
            second.submit(Map.of("files", App.files(nodeApp("second"))));
            await().atMost(App.PATIENCE).until(() -> !second.sandboxes().isEmpty());
            stack.e2b().script().latency(Operation.START, Duration.ZERO);

            assertStatus(second.verdict(1), "ready");
            assertThat(first.notices()).doesNotContain("PAUSED_TO_MAKE_ROOM");
            assertThat(awaitSpares()).isEmpty();
        }
    }

    @Test
    @Tag("full")
    void aPackageFromAnotherArchiveIsNotHandedOn() {
        String common = "\"ms\": \"2.1.3\", \"is-number\": \"7.0.0\"";
        Map<String, String> honest = app("honest", "", common + ", \"isarray\": \"2.0.5\"");
        Map<String, String> fork = app("forked", "", common);
        try (App source = stack.newApp("source")) {
            stepsOf(source, fork);
            JsonNode lock = JsonMapper.shared()
                    .readTree(source.inSandbox("cat package-lock.json").stdout());
            JsonNode older = JsonMapper.shared()
                    .readTree(source.inSandbox("npm view ms@2.0.0 dist --json").stdout());
            honest.put("package-lock.json", lock.toString());
            lock.withObject("/packages/node_modules~1ms")
                    .put("resolved", older.path("tarball").asString())
                    .put("integrity", older.path("integrity").asString());
            fork.put("package-lock.json", lock.toString());
        }
        emptyThePool();
        teach(fork);
        try (App app = stack.newApp("honest")) {
            stepsOf(app, honest);

            assertThat(packagesInSpareOf(app)).isEmpty();
            assertThat(app.inSandbox("node -p 'require(\"ms/package.json\").version'")
                            .stdout())
                    .isEqualTo("2.1.3\n");
        }
    }

    @Test
    @Tag("full")
    void cleanupRemovesThisDeploymentsLayersOnceNoSandboxNeedsThem() {
        E2bClient e2b = stack.bean(E2bClient.class);
        String source = e2b.create(NewSandbox.of("pawl", Duration.ofMinutes(1))).id();
        String foreign =
                e2b.createSnapshot(source, "pawl-000000000000-abc-whole").id();
        String own = e2b.createSnapshot(
                        source, "pawl-" + stack.store().deployment().id().substring(0, 12) + "-abc-whole")
                .id();
        e2b.kill(source);
        String user = e2b.create(NewSandbox.of(own, Duration.ofMinutes(1))).id();

        cleanUp();
        assertThat(stack.e2b().snapshotIds()).containsExactlyInAnyOrder(foreign, own);
        e2b.kill(user);
        cleanUp();
        assertThat(stack.e2b().snapshotIds()).containsExactly(foreign);
    }

    static Map<String, String> app(String name, String moreScripts, String dependencies) {
        Map<String, String> files = new HashMap<>(nodeApp(name));
        files.put(
                "package.json",
                "{\"name\": \"%s\", \"scripts\": {\"start\": \"node server.js\"%s}, \"dependencies\": {%s}}"
                        .formatted(name, moreScripts, dependencies));
        return files;
    }
}
