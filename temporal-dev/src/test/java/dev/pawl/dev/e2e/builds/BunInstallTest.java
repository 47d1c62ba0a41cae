package dev.pawl.dev.e2e.builds;

import static dev.pawl.dev.e2e.App.assertError;
import static dev.pawl.dev.e2e.App.assertStatus;
import static dev.pawl.dev.e2e.App.nodeApp;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pawl.dev.e2e.App;
import dev.pawl.dev.e2e.Stack;
import dev.pawl.e2b.client.CommandResult;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

/** npm projects, whose packages Bun fetches. */
class BunInstallTest {
    private static final String BY_BUN = "test -e node_modules/.pawl-from-bun";
    private static final String MS_VERSION = "node -p 'require(\"ms/package.json\").version'";
    private final Stack stack = Stack.shared();

    /** Bun hoists fdir to beside a picomatch that is too old for it, which npm ci refuses. */
    @Test
    void withNoLockfileTheOneThatIsRecordedSuitsNpmAndScriptsRun() {
        try (App app = stack.newApp("unlocked")) {
            assertStatus(
                    app.build(
                            app(
                                    "\"picomatch\": \"^2\", \"tinyglobby\": \"^0.2.15\", \"esbuild\": \"^0.25\", \"yaml\": \"npm:ms@2.0.0\"")),
                    "ready");

            assertSucceeds(
                    app,
                    BY_BUN
                            + " && head -c 4 node_modules/esbuild/bin/esbuild | grep -q ELF && node_modules/.bin/esbuild --version");
            assertSucceeds(app, "rm node_modules/.package-lock.json && npm ls --all");
            assertSucceeds(
                    app,
                    "mkdir /tmp/ci && cp package*.json /tmp/ci && cd /tmp/ci && npm ci && node_modules/.bin/esbuild --version");
        }
    }

    @Test
    @Tag("full")
    void aLockfileOfNpmsGivesJustNpmsTree() {
        String tree = "find node_modules -name package.json -o -type l | sort | xargs md5sum";
        try (App source = stack.newApp("source");
                App app = stack.newApp("locked")) {
            Map<String, String> files = app("\"express\": \"4.17.1\", \"morgan\": \"1.10.0\", \"nodemon\": \"2.0.4\"");
            assertStatus(source.build(files), "ready");
            assertSucceeds(source, "rm -rf node_modules package-lock.json && npm install");
            files.put(
                    "package-lock.json",
                    source.inSandbox("cat package-lock.json").stdout());

            assertStatus(app.build(files), "ready");
            assertSucceeds(app, BY_BUN);
            assertThat(app.inSandbox(tree).stdout())
                    .contains("express")
                    .isEqualTo(source.inSandbox(tree).stdout());
            assertThat(app.inSandbox("cat package-lock.json").stdout()).isEqualTo(files.get("package-lock.json"));
        }
    }

    @Test
    @Tag("full")
    void editsAddAndRemovePackagesAndMoveNoOthers() {
        try (App app = stack.newApp("edited")) {
            assertStatus(app.build(app("\"ms\": \"2.0.0\", \"semver\": \"^7\"")), "ready");
            assertStatus(app.change(Map.of("addPackages", List.of("ms@^2.0.0"))), "ready");
            assertStatus(
                    app.change(Map.of(
                            "addPackages",
                            List.of("ms@2.1.1"),
                            "files",
                            App.files(Map.of("page.html", "<script>missing()</script>")))),
                    "rolled_back");
            assertError(
                    app.change(Map.of("base", "live", "addPackages", List.of("ms@^99"))),
                    "rolled_back",
                    "VERSION_NOT_FOUND");

            assertStatus(
                    app.change(Map.of(
                            "base",
                            "live",
                            "addPackages",
                            List.of("is-number@7"),
                            "removePackages",
                            List.of("semver"))),
                    "ready");
            assertThat(app.inSandbox(BY_BUN + " && ls node_modules node_modules/.bin/*")
                            .stdout()
                            .lines())
                    .contains("is-number", "ms")
                    .noneMatch(line -> line.contains("semver"));
            assertThat(app.inSandbox(MS_VERSION).stdout()).isEqualTo("2.0.0\n");

            app.call("POST", "/stop", null);
            app.visit("/");
            assertThat(app.inSandbox(MS_VERSION).stdout()).isEqualTo("2.0.0\n");

            assertStatus(app.change(Map.of("addPackages", List.of("ms@latest"))), "ready");
            assertThat(app.inSandbox(MS_VERSION).stdout())
                    .isEqualTo(app.inSandbox("npm view ms version").stdout());
        }
    }

    @Test
    @Tag("full")
    void peersThatClashAreLeftToNpm() {
        try (App app = stack.newApp("clash")) {
            JsonNode build = app.build(app("\"react\": \"^19\", \"react-dom\": \"^18\""));

            assertStatus(build, "ready");
            assertThat(build.path("warnings").toString()).contains("LEGACY_PEER_DEPS");
        }
    }

    private static void assertSucceeds(App app, String script) {
        CommandResult result = app.inSandbox(script);
        assertThat(result.succeeded()).as("%s: %s", script, result.stderr()).isTrue();
    }

    private static Map<String, String> app(String dependencies) {
        Map<String, String> files = new HashMap<>(nodeApp("app"));
        files.put(
                "package.json",
                "{\"scripts\": {\"start\": \"node server.js\"}, \"dependencies\": {" + dependencies + "}}");
        return files;
    }
}
