package dev.pawl.dev.e2e.builds;

import static dev.pawl.dev.e2e.App.assertStatus;
import static dev.pawl.dev.e2e.Sources.onLive;
import static dev.pawl.dev.e2e.Sources.server;
import static dev.pawl.dev.e2e.Sources.with;
import static dev.pawl.dev.e2e.Verdicts.assertReady;
import static dev.pawl.dev.e2e.Verdicts.warnings;
import static org.assertj.core.api.Assertions.assertThat;

import ch.qos.logback.classic.Logger;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.classic.spi.ThrowableProxyUtil;
import ch.qos.logback.core.read.ListAppender;
import dev.pawl.dev.e2e.App;
import dev.pawl.dev.e2e.Receiver;
import dev.pawl.dev.e2e.Shell;
import dev.pawl.dev.e2e.Stack;
import io.temporal.client.WorkflowClient;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.slf4j.LoggerFactory;
import tools.jackson.databind.JsonNode;

class SecretsTest {
    private static final String TELLTALE = "hunter2";
    private static final String SECRET = TELLTALE + " $HOME 'a' \"b\" \\ " + TELLTALE.repeat(20);

    private final Stack stack = Stack.shared();

    @Test
    void aSecretReachesTheAppAndNothingElse() {
        Logger root = (Logger) LoggerFactory.getLogger(Logger.ROOT_LOGGER_NAME);
        ListAppender<ILoggingEvent> log = new ListAppender<>();
        log.start();
        root.addAppender(log);
        try (App app = stack.newApp("secret")) {
            app.call("PATCH", "", Map.of("env", Map.of("API_KEY", SECRET))).json();

            List<JsonNode> builds = printTheSecretEverywhere(app);

            assertThat(app.get("/builds").toString()).contains("***").doesNotContain(TELLTALE);
            assertThat(app.get("/logs?limit=1000").toString())
                    .contains("installing ***", "serving ***")
                    .doesNotContain(TELLTALE);
            assertThat(stack.store()
                            .events()
                            .after(app.stored().id(), 0, null, null, 1000)
                            .toString())
                    .doesNotContain(TELLTALE);
            assertThat(app.project().toString()).contains("API_KEY").doesNotContain(TELLTALE);
            assertThat(stack.e2b().script().requests().toString())
                    .contains("/bin/bash")
                    .doesNotContain(TELLTALE);
            assertThat(history(app.stored().ref().workflowId())).doesNotContain(TELLTALE);
            builds.forEach(build ->
                    assertThat(history(build.path("workflowId").asString())).doesNotContain(TELLTALE));
        } finally {
            root.detachAppender(log);
        }
        assertThat(List.copyOf(log.list))
                .noneMatch(
                        event -> (event + ThrowableProxyUtil.asString(event.getThrowableProxy())).contains(TELLTALE));
    }

    @Test
    @Tag("full")
    void credentialsWithinValuesAndFilesAreMaskedInLogsErrorsWebhooksBrowseAndCommands() throws Exception {
        try (App app = stack.newApp("inner");
                Receiver receiver = new Receiver(stack, "build.rolled_back")) {
            app.call(
                            "PATCH",
                            "",
                            Map.of("env", Map.of("DATABASE_URL", "postgres://shop:hunter2-of-the-db@db.test/shop")))
                    .json();
            String told = """
                const told = [new URL(process.env.DATABASE_URL).password, require('fs').readFileSync('.env', 'utf8').replaceAll('\\n', ' ')].join(' ');
                console.log(told);""";
            Map<String, String> files =
                    with(server(told + "html(told);"), ".env", "TITLE=Dashboard\nMAIL_KEY=hunter2-of-the-mail");
            assertReady(app.build(files));
            String masked = "*** TITLE=Dashboard MAIL_KEY=***";

            assertThat(app.call("POST", "/tools/browse", Map.of("screenshot", false))
                            .json()
                            .path("text")
                            .asString())
                    .contains(masked);
            assertThat(app.build(server(told + "throw new Error(told);"))
                            .path("error")
                            .toString())
                    .contains(masked);
            Receiver.Message verdict;
            do {
                verdict = receiver.next();
                verdict.answer().with(204);
            } while (!verdict.body().contains(app.name()));
            assertThat(verdict.body()).contains(masked).doesNotContain(TELLTALE);
            assertThat(app.get("/logs").toString()).contains(masked).doesNotContain(TELLTALE);
            JsonNode command = new Shell(app)
                    .run(Map.of(
                            "command",
                            "echo $TOKEN | grep --color=always hunter; printf $TOKEN | base64; cat .env",
                            "env",
                            Map.of("TOKEN", "own-hunter2-token1")));
            assertThat(command.path("stdout").asString().replaceAll("\\e\\[[0-9;]*[mK]", ""))
                    .isEqualTo("***\n***\nTITLE=Dashboard\nMAIL_KEY=***");
        }
    }

    private static List<JsonNode> printTheSecretEverywhere(App app) {
        String manifest =
                "{\"scripts\": {\"start\": \"node server.js\", \"postinstall\": \"echo installing \\\"$API_KEY\\\"; exit %d\"}}";
        JsonNode good = assertReady(app.build(with(server("""
                const key = process.env.API_KEY;
                console.log('serving', key, { key }, JSON.stringify(key), encodeURIComponent(key));
                if (request.url === '/key') return response.end(key);
                html(`Shop<script>console.error('.'.repeat(550) + ${JSON.stringify(key)})</script>`);"""), "package.json", manifest.formatted(0))));
        assertThat(warnings(good)).contains("CONSOLE_ERROR");
        assertThat(app.visit("/key").text()).isEqualTo(SECRET);

        List<JsonNode> broken = Stream.of(
                        Map.of("package.json", manifest.formatted(1)),
                        Map.of("server.js", "throw new Error('.'.repeat(250) + process.env.API_KEY.repeat(9));"),
                        Map.of(
                                "server.js",
                                server(
                                                "html(`Shop<script>throw Error(${JSON.stringify(process.env.API_KEY.repeat(9))})</script>`);")
                                        .get("server.js")))
                .map(change -> app.change(onLive(change)))
                .toList();
        broken.forEach(build -> assertStatus(build, "rolled_back"));
        return Stream.concat(Stream.of(good), broken.stream()).toList();
    }

    private String history(String workflowId) {
        return stack.bean(WorkflowClient.class)
                .fetchHistory(workflowId)
                .getHistory()
                .toByteString()
                .toStringUtf8();
    }
}
