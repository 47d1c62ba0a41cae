package dev.pawl.dev.e2e.builds;

import static dev.pawl.dev.e2e.App.assertError;
import static dev.pawl.dev.e2e.App.assertStatus;
import static dev.pawl.dev.e2e.App.files;
import static dev.pawl.dev.e2e.App.nodeApp;
import static dev.pawl.dev.e2e.App.steps;
import static dev.pawl.dev.e2e.Sources.onLive;
import static dev.pawl.dev.e2e.Sources.server;
import static dev.pawl.dev.e2e.Sources.with;
import static dev.pawl.dev.e2e.Verdicts.assertFault;
import static dev.pawl.dev.e2e.Verdicts.assertReady;
import static dev.pawl.dev.e2e.Verdicts.assertSandboxHolds;
import static dev.pawl.dev.e2e.Verdicts.attempts;
import static dev.pawl.dev.e2e.Verdicts.warnings;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.pawl.dev.e2e.App;
import dev.pawl.dev.e2e.Sources;
import dev.pawl.dev.e2e.Stack;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

/** Installs from a small registry inside the sandbox. */
@Tag("full")
class RegistryFaultsTest {
    private static final Map<String, String> SHOP = with(
            server("html('base ' + require('base/package.json').version);"),
            ".npmrc",
            "registry=http://127.0.0.1:4873");

    private static App app;

    @BeforeAll
    static void startTheRegistry() throws IOException {
        app = Stack.shared().newApp("registry");
        assertReady(app.build(with(
                nodeApp("plain"),
                "registry.mjs",
                Files.readString(Sources.ROOT.resolve("temporal-dev/src/test/ts/registry.mjs")))));
        app.inSandbox("""
                cp registry.mjs /tmp && cd /tmp || exit
                setsid node registry.mjs </dev/null >>requests 2>&1 &
                curl --silent --retry 20 --retry-delay 1 --retry-connrefused http://127.0.0.1:4873/base
                """);
        assertReady(app.change(Map.of("files", files(SHOP), "addPackages", List.of("base@1"))));
    }

    @BeforeEach
    void returnToOneDependency() {
        if (app.project().path("liveVersion").asInt() > 2) {
            assertReady(app.call("POST", "/restore", Map.of("version", 2)).json());
        }
        app.inSandbox(": >/tmp/requests");
    }

    @AfterAll
    static void delete() {
        app.close();
    }

    private static JsonNode add(String... packages) {
        return app.change(Map.of("base", "live", "addPackages", List.of(packages)));
    }

    private static List<String> requests() {
        return app.inSandbox("cat /tmp/requests").stdout().lines().toList();
    }

    @Test
    void peersThatClashAreInstalledWithAWarning() {
        JsonNode build = assertReady(add("base@2", "plugin@1"));

        assertThat(warnings(build)).containsExactly("LEGACY_PEER_DEPS");
        assertThat(app.get("/logs?limit=1000&version=" + build.path("version")).toString())
                .containsOnlyOnce("trying again");
        assertThat(app.visit("/").text()).isEqualTo("base 2.0.0");
    }

    @Test
    void aPackageThatDoesNotExistIsNamedAndNotRetried() {
        JsonNode build = add("imagined@1");

        assertFault(build, "PACKAGE_NOT_FOUND", "", "imagined");
        assertThat(build.at("/error/package").asString()).isEqualTo("imagined");
        assertThat(attempts(build, "install")).isOne();
        assertThat(build.at("/error/logTail").asString()).contains("404").doesNotContain("trying again");
        assertThat(app.visit("/").text()).isEqualTo("base 1.0.0");
    }

    @Test
    void aVersionThatDoesNotExistIsNamedAndNotRetried() {
        JsonNode build = add("base@99");

        assertFault(build, "VERSION_NOT_FOUND", "", "base@99");
        assertThat(build.at("/error/package").asString()).isEqualTo("base");
        assertThat(attempts(build, "install")).isOne();
    }

    @Test
    void aDownloadThatIsDroppedIsRetried() {
        assertReady(add("flaky@1"));

        assertThat(requests()).filteredOn("/flaky/-/1.0.0.tgz"::equals).hasSizeGreaterThan(3);
        assertThat(app.inSandbox("cat node_modules/flaky/package.json").stdout())
                .contains("1.0.0");
    }

    @Test
    void aRegistryThatKeepsFailingIsThePlatformsFault() {
        JsonNode build = add("down@1");

        assertError(build, "rolled_back", "REGISTRY_UNAVAILABLE");
        assertThat(build.at("/error/blame").asString()).isEqualTo("platform");
        assertThat(attempts(build, "install")).isGreaterThan(1);
    }

    @Test
    void aConfiguredRegistryThatCannotBeReachedIsNamed() {
        JsonNode build = app.change(onLive(Map.of(".npmrc", "registry=https://mirror.invalid/npm/")));

        assertFault(build, "MIRROR_UNREACHABLE", "", "mirror.invalid");
        assertThat(attempts(build, "install")).isOne();
    }

    @Test
    void anInstallThatIsKilledIsNeverReused() {
        JsonNode build = app.change(onLive(Map.of("package.json", """
                {"scripts": {"start": "node server.js", "postinstall": "rm node_modules/base/*; kill -9 $PPID"},
                 "dependencies": {"base": "1"}}""")));

        assertFault(build, "OUT_OF_MEMORY", "", "The install");
        assertThat(app.visit("/").text()).isEqualTo("base 1.0.0");
    }

    @Test
    void aRollbackRestoresEditedAddedAndDeletedFilesAndDependencies() {
        JsonNode build = app.change(Map.of(
                "base", "live",
                "files", files(Map.of("server.js", "process.exit(1);", "added/deep/file.js", "")),
                "delete", List.of("page.html"),
                "addPackages", List.of("base@2")));

        assertFault(build, "SERVER_EXITED", "");
        assertThat(steps(build)).containsExactly("write_files", "install", "start", "rollback");
        assertSandboxHolds(app, "live", "package-lock.json");
        assertThat(app.inSandbox("cat package-lock.json").stdout())
                .contains("1.0.0")
                .doesNotContain("2.0.0");
        assertThat(app.visit("/").text()).isEqualTo("base 1.0.0");
        assertThat(app.project().path("headVersion")).isEqualTo(build.path("version"));
    }

    @Test
    void cancellingAnInstallStopsItAndReturnsToLive() {
        int version = app.submit(onLive(Map.of("package.json", """
                {"scripts": {"start": "node server.js", "postinstall": "touch /tmp/installing; sleep 600"},
                 "dependencies": {"base": "2"}}""")));
        await().atMost(App.PATIENCE)
                .until(() -> app.inSandbox("test -e /tmp/installing").succeeded());

        JsonNode build =
                app.call("POST", "/builds/" + version + "/cancel", null).json();

        assertStatus(build, "cancelled");
        assertThat(Stack.shared().activities(build.path("workflowId").asString()))
                .contains("CompensateRestoreLiveVersion");
        assertThat(app.inSandbox("grep -l 'sleep.60[0]' /proc/[0-9]*/cmdline").stdout())
                .isEmpty();
        assertSandboxHolds(app, "live", "package-lock.json");
        assertThat(app.visit("/").text()).isEqualTo("base 1.0.0");
    }
}
