package dev.pawl.dev.e2e.builds;

import static dev.pawl.dev.e2e.App.nodeApp;
import static dev.pawl.dev.e2e.Sources.server;
import static dev.pawl.dev.e2e.Sources.with;
import static dev.pawl.dev.e2e.Verdicts.assertReady;
import static dev.pawl.dev.e2e.Verdicts.warning;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pawl.dev.e2e.App;
import dev.pawl.dev.e2e.Stack;
import dev.pawl.e2b.client.CommandResult;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;

/** Each app allows ms 2.1.3, so it gets 2.0.0 only from a lockfile. */
@Tag("full")
class LockfilesTest {
    private static final String MANIFEST = """
            {"scripts": {"start": "node server.js", "postinstall": "echo $npm_config_user_agent >/tmp/installer"},
             "dependencies": {"ms": "%s"}}""";
    private static final Map<String, String> SHOP = with(
            server("html(require('ms/package.json').version + ' by ' + require('fs').readFileSync('/tmp/installer'));"),
            "package.json",
            MANIFEST.formatted("^2.0.0"));

    /** A lockfile that the installer itself wrote, with its exact version widened to the range. */
    private static String lockfile(App app, String install, String name) {
        assertReady(app.build(with(nodeApp("plain"), "pinned.json", "{\"dependencies\": {\"ms\": \"2.0.0\"}}")));
        CommandResult result =
                app.inSandbox("mkdir /tmp/pinned && cp pinned.json /tmp/pinned/package.json && cd /tmp/pinned && "
                        + install + " >&2 && cat " + name);
        assertThat(result.succeeded()).as(result::stderr).isTrue();
        return result.stdout().replaceFirst("(\"ms\": \"|specifier: |\nms@)2", "$1^2");
    }

    private static void assertSameAfterARebuild(App app, String expected) {
        assertThat(app.visit("/").text()).startsWith(expected);
        app.call("POST", "/stop", null);
        assertThat(app.sandboxes()).isEmpty();
        assertThat(app.visit("/").text()).startsWith(expected);
    }

    @Test
    void withNoLockfileARebuildGetsTheSameVersions() {
        try (App app = Stack.shared().newApp("unlocked")) {
            assertReady(app.build(with(SHOP, "package.json", MANIFEST.formatted("2.0.0"))));
            assertReady(app.build(SHOP));

            assertSameAfterARebuild(app, "2.0.0 by npm/");
        }
    }

    @Test
    void npmsLockfileWinsOverBunsAndItsDeadMirrorIsReplaced() {
        try (App app = Stack.shared().newApp("mirror")) {
            String lockfile = lockfile(
                            app, "npm install --no-audit --omit-lockfile-registry-resolved", "package-lock.json")
                    .replace(
                            "\"integrity\"",
                            "\"resolved\": \"https://mirror.invalid/npm/ms/-/ms-2.0.0.tgz\", \"integrity\"");

            JsonNode build = assertReady(app.build(with(SHOP, "package-lock.json", lockfile, "bun.lockb", "\0stale")));

            assertThat(warning(build, "MIRROR_REPLACED")).contains("mirror.invalid");
            assertThat(warning(build, "LOCKFILE_IGNORED")).contains("bun.lockb");
            assertSameAfterARebuild(app, "2.0.0 by npm/");
        }
    }

    @ParameterizedTest
    @CsvSource({"pnpm, pnpm-lock.yaml", "yarn, yarn.lock", "bun, bun.lock"})
    void aLockfileChoosesItsInstallerAndHoldsOnARebuild(String installer, String name) {
        try (App app = Stack.shared().newApp(installer)) {
            String install = "YARN_DISABLE_SELF_UPDATE_CHECK=true " + installer
                    + " install --registry \"$(npm config get registry)\"";

            assertReady(app.build(with(SHOP, name, lockfile(app, install, name))));

            assertSameAfterARebuild(app, "2.0.0 by " + installer + "/");
        }
    }

    @Test
    void eachSubfolderKeepsItsVersionsOnARebuild() {
        String start = "{\"scripts\": {\"start\": \"node b/idle.js & node a/server.js\"}}";
        Map<String, String> files = Map.of(
                "package.json",
                start,
                "a/server.js",
                SHOP.get("server.js"),
                "a/package.json",
                MANIFEST.formatted("2.0.0"),
                "b/package.json",
                MANIFEST.formatted("2.0.0"),
                "b/idle.js",
                "require('ms');");
        try (App app = Stack.shared().newApp("subfolders")) {
            assertReady(app.build(files));
            assertReady(app.build(Map.of("a/package.json", MANIFEST.formatted("^2.0.0"))));
            assertSameAfterARebuild(app, "2.0.0 by npm/");
        }
    }
}
