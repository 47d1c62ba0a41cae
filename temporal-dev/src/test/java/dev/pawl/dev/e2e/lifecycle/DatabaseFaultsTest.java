package dev.pawl.dev.e2e.lifecycle;

import static dev.pawl.dev.e2e.App.assertStatus;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pawl.dev.e2e.App;
import dev.pawl.dev.e2e.Life;
import dev.pawl.dev.e2e.Reply;
import dev.pawl.dev.e2e.Stack;
import dev.pawl.store.ThrowawayPostgres;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import tools.jackson.databind.JsonNode;

@Timeout(600)
@Tag("full")
class DatabaseFaultsTest {
    private static final String URL = ThrowawayPostgres.newDatabase();
    private static Stack stack;

    @BeforeAll
    static void start() {
        stack = Stack.start(Map.of("pawl.database.url", URL));
    }

    @AfterAll
    static void stop() {
        stack.close();
    }

    /** The first round makes the sandboxes, and the others are edits. Each restart comes at another moment. */
    @Test
    void fifteenBuildsOutlastRestartsOfPostgres() throws Exception {
        Random moments = new Random(1);
        List<App> apps = Stream.generate(() -> stack.newApp("restart")).limit(3).toList();
        for (int version = 1; version <= 5; version++) {
            for (App app : apps) {
                app.submit(Map.of("files", App.files(App.nodeApp("version " + version))));
            }
            Thread.sleep(moments.nextInt(500));
            ThrowawayPostgres.restart(Duration.ofSeconds(1));

            for (App app : apps) {
                assertStatus(app.verdict(version), "ready");
                Life.assertServes(app, "version " + version);
                assertThat(app.notices()).isEmpty();
            }
        }
        apps.forEach(App::close);
    }

    /** It outlasts all of a step's attempts. */
    @Test
    void aBuildOutlastsALongOutage() throws Exception {
        try (App app = Life.live(stack, "outage")) {
            int version = app.submit(Map.of(
                    "files",
                    App.files(Map.of(
                            "page.html",
                            "<h1>two</h1>",
                            "server.js",
                            "setTimeout(() => {" + App.nodeApp("").get("server.js") + "}, 3000);"))));
            Life.awaitStep(app, version, "start", "running");

            ThrowawayPostgres.restart(Duration.ofSeconds(200));

            assertStatus(app.verdict(version), "ready");
            Life.assertServes(app, "two");
        }
    }

    @Test
    void workThatALastingFaultStopsEndsWithAnErrorAndTheProjectGoesOn() throws Exception {
        try (App app = Life.live(stack, "fault")) {
            // Neither the project's look at its work, nor a build's beginning, can be stored.
            for (String write : List.of("epoch on projects", "started_at on builds")) {
                refuseUpdatesOf(write);
                JsonNode build = app.build(Map.of("page.html", "<h1>two</h1>"));
                sql("drop function refuse cascade");

                App.assertError(build, "rolled_back", "INTERNAL_ERROR");
                Life.assertServes(app, "one");
            }
            refuseUpdatesOf("epoch on projects");
            JsonNode command =
                    app.call("POST", "/commands", Map.of("command", "true")).json();
            sql("drop function refuse cascade");

            App.assertError(command, "failed", "INTERNAL_ERROR");
            refuseUpdatesOf("ended_at on commands for each row when (new.error is null)");
            JsonNode unended =
                    app.call("POST", "/commands", Map.of("command", "true")).json();
            sql("drop function refuse cascade");

            App.assertError(unended, "completed", "INTERNAL_ERROR");
            assertStatus(app.build(Map.of("page.html", "<h1>three</h1>")), "ready");
            assertStatus(
                    app.call("POST", "/commands", Map.of("command", "true")).json(), "completed");
        }
    }

    @Test
    void aCommandAndItsCallerOutlastARestart() throws Exception {
        try (App app = stack.newApp("command")) {
            String script = "for line in $(seq 30); do echo $line; sleep 0.1; done; echo ran >> runs.txt";
            CompletableFuture<Reply> waiting =
                    CompletableFuture.supplyAsync(() -> app.call("POST", "/commands", Map.of("command", script)));
            Life.soon()
                    .until(() -> Reply.to(app.request("GET", "/commands/1", null))
                            .text()
                            .contains("\"1\\n"));

            ThrowawayPostgres.restart(Duration.ofSeconds(1));

            JsonNode command = waiting.join().json();
            assertStatus(command, "completed");
            assertThat(command.path("stdout").asString().lines()).hasSize(30).doesNotHaveDuplicates();
            assertThat(app.call("GET", "/files/runs.txt", null).text()).isEqualTo("ran\n");
        }
    }

    private static void refuseUpdatesOf(String columnOnTable) throws SQLException {
        sql("create function refuse() returns trigger language plpgsql as 'begin raise exception ''refused''; end'");
        sql("create trigger refuse before update of " + columnOnTable + " execute function refuse()");
    }

    private static void sql(String text) throws SQLException {
        try (Connection connection = DriverManager.getConnection(URL);
                Statement statement = connection.createStatement()) {
            statement.execute(text);
        }
    }
}
