package dev.pawl.dev.e2e;

import static dev.pawl.dev.e2e.App.assertStatus;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import org.awaitility.core.ConditionFactory;
import tools.jackson.databind.JsonNode;

/** What the tests of a sandbox's life share. */
public final class Life {
    /** A change whose build stays in its start step until something ends it. */
    public static final Map<String, ?> NEVER_LISTENS =
            Map.of("files", App.files(Map.of("server.js", "setInterval(() => {}, 1000);")));

    /** Logs each request, and tells one run of itself from another. */
    private static final String SERVER = """
            const page = require('fs').readFileSync('page.html');
            const run = require('crypto').randomUUID();
            require('http').createServer((request, response) => {
              console.log('asked for ' + request.url);
              response.setHeader('content-type', 'text/html');
              response.end(request.url === '/run' ? run : page);
            }).listen(process.env.PORT);
            process.on('SIGUSR2', () => { console.log('out of luck'); process.exit(7); });
            require('fs').writeFileSync('/tmp/server.pid', String(process.pid));
            """;

    private Life() {}

    public static Map<String, String> source(String text) {
        Map<String, String> files = new HashMap<>(App.nodeApp(text));
        files.put("server.js", SERVER);
        return files;
    }

    /** A project whose first version is live, and says "one". */
    public static App live(Stack stack, String name) {
        App app = stack.newApp(name);
        assertStatus(app.build(source("one")), "ready");
        return app;
    }

    public static ConditionFactory soon() {
        return await().atMost(Duration.ofSeconds(90)).pollDelay(Duration.ZERO).pollInterval(Duration.ofMillis(100));
    }

    public static void assertServes(App app, String text) {
        assertThat(app.visit("/").text()).contains("<h1>" + text + "</h1>");
    }

    public static String serverRun(App app) {
        Reply reply = app.visit("/run");
        assertThat(reply.status()).as(reply::text).isEqualTo(200);
        return reply.text();
    }

    public static String sandboxId(App app) {
        return app.project().path("sandboxId").asString();
    }

    public static void pause(App app) {
        assertThat(app.call("POST", "/pause", null).json().path("state").asString())
                .isEqualTo("paused");
    }

    public static JsonNode buildNow(App app, int version) {
        return Reply.to(app.request("GET", "/builds/" + version, null)).json();
    }

    public static JsonNode step(JsonNode build, String name) {
        return build.path("steps")
                .valueStream()
                .filter(step -> step.path("name").asString().equals(name))
                .findFirst()
                .orElse(build.path("no such step"));
    }

    public static void awaitStep(App app, int version, String name, String status) {
        soon().untilAsserted(() -> assertThat(
                        step(buildNow(app, version), name).path("status").asString())
                .isEqualTo(status));
    }
}
