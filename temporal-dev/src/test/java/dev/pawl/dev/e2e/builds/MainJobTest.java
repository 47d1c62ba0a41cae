package dev.pawl.dev.e2e.builds;

import static dev.pawl.dev.e2e.App.assertError;
import static dev.pawl.dev.e2e.App.assertStatus;
import static dev.pawl.dev.e2e.App.nodeApp;
import static dev.pawl.dev.e2e.App.steps;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pawl.dev.e2e.App;
import dev.pawl.dev.e2e.Stack;
import java.util.HashMap;
import java.util.Map;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

class MainJobTest {
    private final Stack stack = Stack.shared();

    @Test
    void anAppIsBuiltEditedRolledBackPausedAndWokenAtOneUrl() {
        try (App app = stack.newApp("main")) {
            JsonNode first = app.build(nodeApp("one"));
            assertStatus(first, "ready");
            assertThat(steps(first)).containsExactly("create_sandbox", "write_files", "start", "preview");
            assertThat(app.visit("/").text()).contains("<h1>one</h1>");
            String url = app.previewUrl();

            assertStatus(app.build(Map.of("page.html", "<h1>two</h1>")), "ready");
            assertThat(app.visit("/").text()).contains("<h1>two</h1>");

            JsonNode broken = app.build(Map.of("page.html", "<h1>three</h1><script>missing()</script>"));
            assertError(broken, "rolled_back", "RUNTIME_ERROR");
            assertThat(stack.activities(broken.path("workflowId").asString())).contains("CompensateRestoreLiveVersion");
            assertThat(app.visit("/").text()).contains("<h1>two</h1>");

            app.call("POST", "/pause", null);
            assertThat(app.state()).isEqualTo("paused");
            assertThat(app.visit("/").text()).contains("<h1>two</h1>");

            app.call("POST", "/stop", null);
            assertThat(app.sandboxes()).isEmpty();
            assertThat(app.visit("/").text()).contains("<h1>two</h1>");
            assertThat(app.previewUrl()).isEqualTo(url);
            assertThat(app.notices()).containsExactly("SANDBOX_REBUILT");
        }
    }

    @Test
    void aFailedFirstBuildLeavesNoSandbox() {
        try (App app = stack.newApp("failed")) {
            Map<String, String> files = new HashMap<>(nodeApp("one"));
            files.put("server.js", "console.log('no database'); process.exit(3);");

            JsonNode build = app.build(files);

            assertError(build, "failed", "SERVER_EXITED");
            assertThat(build.at("/error/logTail").asString()).contains("no database");
            assertThat(app.sandboxes()).isEmpty();
            assertThat(app.state()).isEqualTo("stopped");
        }
    }
}
