package dev.pawl.dev.e2e.verdicts;

import static dev.pawl.dev.e2e.Verdicts.assertFault;
import static dev.pawl.dev.e2e.Verdicts.assertReady;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pawl.dev.e2e.App;
import dev.pawl.dev.e2e.Life;
import dev.pawl.dev.e2e.Reply;
import dev.pawl.dev.e2e.Sources;
import dev.pawl.dev.e2e.Stack;
import dev.pawl.dev.e2e.Tab;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import okhttp3.Request;
import okhttp3.RequestBody;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

/** Apps with several processes or folders. */
@Timeout(240)
class ProcessesTest {
    @Test
    void thePageIsJudgedThoughTheApiOpensItsPortFirst() throws IOException {
        try (Input input = new Input("api-opens-its-port-first")) {
            assertReady(input.next());
            try (Tab tab = Tab.open(input.app)) {
                tab.awaitText("Shop\n\n3 items");
            }
        }
    }

    @Test
    @Tag("full")
    void anApiThatAnswersAtItsRootHidesNoBrokenPage() {
        try (Input input = new Input("api-hides-a-broken-page")) {
            assertFault(input.next(), "SYNTAX_ERROR", "main.js:1");
        }
    }

    @Test
    void aBackEndThatDiesOrThrowsFailsTheEdit() {
        try (Input input = new Input("back-end-dies")) {
            assertFault(input.afterReady(), "SYNTAX_ERROR", "server/index.js:4");
            String throwing = input.file("server/index.js").replace("[\"basil\", \"dill\"]", "req.seeds.all");
            assertFault(
                    input.app.build(Map.of("server/index.js", throwing)),
                    "RUNTIME_ERROR",
                    "server/index.js:4",
                    "/api/seeds");
            assertThat(input.app.visit("/api/seeds").text()).contains("basil");
        }
    }

    @Test
    void aProjectWithAPageFailsIfVisitorsWouldGetA404() {
        try (Input input = new Input("index-html-never-served")) {
            assertFault(input.next(), "HTTP_ERROR", "");
        }
    }

    @Test
    @Tag("full")
    void aFolderThatTheRootScriptRunsIsInstalled() {
        try (Input input = new Input("subfolder-by-prefix")) {
            assertReady(input.next());
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    @Tag("full")
    void anAppInASubfolderBuildsAndIsNamedFromTheRoot(boolean withSettings) {
        try (Input input = withSettings ? new Input("subfolder").withItsSettings() : new Input("subfolder")) {
            assertReady(input.afterReady());
            assertFault(input.next(), "SYNTAX_ERROR", "web/src/App.jsx:2");
        }
    }

    @Test
    @Tag("full")
    void aWorkspaceNeedsNoRootScript() {
        try (Input input = new Input("workspace-with-no-root-script")) {
            assertFault(input.afterReady(), "RUNTIME_ERROR", "apps/web/src/main.js:2");
        }
    }

    @Test
    void aToolChangesSettingsAndNeverShowsAValueOfEnv() {
        try (App app = Stack.shared().newApp("settings")) {
            assertReady(app.build(Sources.with(
                    Sources.server("html('one')"),
                    "other.js",
                    Sources.server("html(process.env.NAME.length + ' letters')").get("server.js"))));

            Reply reply = app.call(
                    "POST",
                    "/tools/update_settings",
                    Map.of("startCommand", "node other.js", "env", Map.of("NAME", "a-long-secret")));

            assertThat(reply.text())
                    .contains("Version 2 passed", "Names in env: [NAME]")
                    .doesNotContain("a-long-secret");
            assertThat(app.visit("/").text()).isEqualTo("13 letters");
            app.call("POST", "/tools/update_settings", Map.of("startCommand", "", "removeEnv", List.of("NAME")));
            assertThat(app.visit("/").text()).isEqualTo("one");
            assertThat(app.project().at("/settings/env")).isEmpty();
        }
    }

    @Test
    void aPreviewServicesVisitorNeverGetsAVersionOnTrial() {
        String service =
                "require('http').createServer((q, s) => s.end(require('fs').readFileSync('word.txt'))).listen(process.env.PORT)";
        try (App app = Stack.shared().newApp("service")) {
            assertReady(
                    app.build(Sources.with(Sources.server("html('one')"), "service.js", service, "word.txt", "good")));
            JsonNode settings = app.call(
                            "PATCH",
                            "",
                            Map.of(
                                    "services",
                                    List.of(Map.of(
                                            "name",
                                            "words",
                                            "sandbox",
                                            "preview",
                                            "command",
                                            "node service.js",
                                            "port",
                                            4001))))
                    .json();
            String url = settings.at("/project/settings/services/0/url").asString();

            int version = app.submit(Map.of(
                    "files", App.files(Map.of("word.txt", "bad", "server.js", "setTimeout(() => nope(), 2000)"))));
            Life.awaitStep(app, version, "start", "running");

            assertThat(Reply.to(new Request.Builder().url(url)).text()).isEqualTo("good");
        }
    }

    @Test
    void aServerThatGreetsAndThenWaitsIsNotTakenForDead() {
        String server = "console.log('Running on Node.js ' + process.version); setTimeout(() => {%s}, 2000)"
                .formatted(Sources.server("html('Shop')").get("server.js"));
        try (App app = Stack.shared().newApp("greeting")) {
            assertReady(app.build(Map.of("server.js", server)));
        }
    }

    @Test
    void aFailedMigrationLeavesTheNotes() {
        try (Input input = new Input("failed-migration")) {
            assertReady(input.next());
            Reply.to(new Request.Builder().url(input.app.previewUrl()).post(RequestBody.EMPTY));

            App.assertStatus(input.next(), "rolled_back");
            assertThat(input.app.visit("/").text()).endsWith("a note");
        }
    }
}
