package dev.pawl.dev.e2e.builds;

import static dev.pawl.dev.e2e.App.assertError;
import static dev.pawl.dev.e2e.App.assertStatus;
import static dev.pawl.dev.e2e.App.files;
import static dev.pawl.dev.e2e.App.nodeApp;
import static dev.pawl.dev.e2e.Sources.onLive;
import static dev.pawl.dev.e2e.Sources.server;
import static dev.pawl.dev.e2e.Verdicts.assertFault;
import static dev.pawl.dev.e2e.Verdicts.assertReady;
import static dev.pawl.dev.e2e.Verdicts.assertSandboxHolds;
import static dev.pawl.dev.e2e.Verdicts.warnings;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pawl.dev.e2e.App;
import dev.pawl.dev.e2e.Reloader;
import dev.pawl.dev.e2e.Sources;
import dev.pawl.dev.e2e.Stack;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

class VersionsAndSettingsTest {
    private final Stack stack = Stack.shared();

    private static JsonNode configure(App app, Map<String, ?> settings) {
        assertReady(app.call("POST", "/restore", Map.of("version", app.project().path("liveVersion")))
                .json());
        return app.call("PATCH", "", settings).json().path("build");
    }

    @Test
    void settingsAreVersionsAndRollBackLikeFiles() {
        try (App app = stack.newApp("settings")) {
            assertReady(app.build(server("""
                    if (process.env.MODE === 'bad' || request.url === '/admin') response.statusCode = 500;
                    html([process.env.MODE, request.socket.localPort, process.argv[2]].join(' '));""")));
            assertReady(configure(
                    app,
                    Map.of(
                            "env",
                            Map.of("MODE", "good"),
                            "port",
                            4100,
                            "startCommand",
                            "node server.js own",
                            "checkPaths",
                            List.of("/cart"))));
            assertThat(app.visit("/").text()).isEqualTo("good 4100 own");

            assertFault(configure(app, Map.of("env", Map.of("MODE", "bad"))), "HTTP_ERROR", "", "500");
            assertThat(app.visit("/").text()).isEqualTo("good 4100 own");

            assertFault(
                    configure(app, Map.of("port", 4200, "checkPaths", List.of("/admin"))), "HTTP_ERROR", "", "/admin");
            assertThat(app.visit("/").text()).isEqualTo("good 4100 own");

            assertFault(
                    configure(app, Map.of("startCommand", "node -e 'process.exit(4)'")), "SERVER_EXITED", "", "code 4");
            assertThat(app.visit("/").text()).isEqualTo("good 4100 own");

            assertReady(app.change(Map.of("base", "live")));
            assertReady(app.call("POST", "/restore", Map.of("version", 1)).json());
            assertThat(app.visit("/").text()).isEqualTo(" 3000 ");
        }
    }

    @Test
    void storedWorkWaitsAndBrokenWorkCanBeDroppedOrRestoredFrom() {
        try (App app = stack.newApp("history")) {
            assertReady(app.build(Map.of("index.html", "<h1>one</h1>")));

            assertStatus(
                    app.change(Map.of(
                            "build",
                            false,
                            "files",
                            files(Map.of("index.html", "<h1>two</h1><script src='cart.js'></script>")))),
                    "stored");
            assertSandboxHolds(app, "1");
            assertFault(app.change(Map.of()), "MISSING_FILE", "index.html:1", "cart.js");

            assertReady(app.change(onLive(Map.of("notes.txt", "kept"))));
            assertThat(app.visit("/").text()).contains("one");
            assertThat(app.visit("/notes.txt").text()).isEqualTo("kept");

            assertStatus(app.call("POST", "/restore", Map.of("version", 2)).json(), "rolled_back");
            assertSandboxHolds(app, "4");
            assertReady(app.build(Map.of("cart.js", "// Empty")));
            assertThat(app.visit("/").text()).contains("two");
            assertSandboxHolds(app, "head");
        }
    }

    @Test
    void aRollbackThatFailsReplacesTheSandbox() {
        try (App app = stack.newApp("wrecked")) {
            // It needs something that no rollback brings back.
            String server = "if (require('fs').existsSync('/tmp/wrecked')) process.exit(1);"
                    + nodeApp("").get("server.js");
            assertReady(app.build(Sources.with(nodeApp("one"), "server.js", server)));
            List<String> wrecked = app.sandboxes();
            try (Reloader client = new Reloader(app, "/")) {
                JsonNode build = app.build(
                        Map.of("server.js", "require('fs').writeFileSync('/tmp/wrecked', ''); process.exit(5);"));

                assertError(build, "rolled_back", "SERVER_EXITED");
                assertThat(build.at("/error/message").asString()).contains("code 5");
                assertThat(warnings(build)).containsExactly("SANDBOX_REPLACED");
                assertThat(client.stop()).containsExactly("200 <h1>one</h1>");
            }
            assertThat(app.sandboxes()).hasSize(1).doesNotContainAnyElementsOf(wrecked);
            assertSandboxHolds(app, "live");
        }
    }
}
