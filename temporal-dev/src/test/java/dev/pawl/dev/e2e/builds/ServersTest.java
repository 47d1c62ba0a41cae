package dev.pawl.dev.e2e.builds;

import static dev.pawl.dev.e2e.App.nodeApp;
import static dev.pawl.dev.e2e.Sources.replacing;
import static dev.pawl.dev.e2e.Sources.server;
import static dev.pawl.dev.e2e.Sources.with;
import static dev.pawl.dev.e2e.Verdicts.assertFault;
import static dev.pawl.dev.e2e.Verdicts.assertReady;
import static dev.pawl.dev.e2e.Verdicts.attempts;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.pawl.dev.e2e.App;
import dev.pawl.dev.e2e.Life;
import dev.pawl.dev.e2e.Sources;
import dev.pawl.dev.e2e.Stack;
import dev.pawl.store.project.Event;
import java.time.Duration;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

class ServersTest {
    private static App app;

    @BeforeAll
    static void start() {
        app = Stack.shared().newApp("servers");
        assertReady(app.build(nodeApp("plain")));
    }

    @AfterAll
    static void delete() {
        app.close();
    }

    private static JsonNode run(String source) {
        return app.change(replacing(with(nodeApp("plain"), "server.js", source)));
    }

    @ParameterizedTest
    @ValueSource(strings = {"8123", "8124, 'localhost'", "8125, '127.0.0.1'", "0"})
    void aSilentServersOwnPortIsFound(String address) {
        assertReady(run(nodeApp("")
                .get("server.js")
                .replace("process.env.PORT, () => console.log('listening')", address)
                .replace("end(page)", "end(`on " + address + "`)")));

        assertThat(app.visit("/").text()).isEqualTo("on " + address);
    }

    @Test
    @Tag("full")
    void theInstallAndTheServerHaveAUtf8Locale() {
        try (App own = Stack.shared().newApp("locale")) {
            Map<String, String> source = Sources.with(
                    Sources.server("html(require('fs').readFileSync('/tmp/installed') + ' ' + process.env.LANG);"),
                    "package.json",
                    "{\"scripts\": {\"start\": \"node server.js\", \"postinstall\": \"printf é | wc -m >/tmp/installed\"}}");
            App.assertStatus(own.build(source), "ready");

            assertThat(own.visit("/").text()).containsPattern("^1\\s+C.UTF-8");
        }
    }

    @Test
    void aServerThatExitsFailsWithItsLogAndIsNotRetried() {
        JsonNode build = run("console.error('DATABASE_URL is not set'); process.exit(3);");

        assertFault(build, "SERVER_EXITED", "", "code 3");
        assertThat(build.at("/error/logTail").asString()).contains("DATABASE_URL is not set");
        assertThat(attempts(build, "start")).isOne();
        assertThat(app.visit("/").status()).isEqualTo(200);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            const = 1;                   | SYNTAX_ERROR    | Unexpected token
            require('./never-written');  | MISSING_FILE    | ./never-written
            require('left-pad');         | MISSING_PACKAGE | left-pad
            null.length;                 | RUNTIME_ERROR   | reading 'length'
            """)
    void aServerThatCannotLoadHasItsFileAndLine(String source, String code, String inMessage) {
        assertFault(run("// The server\n" + source), code, "server.js:2", inMessage);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "node --max-old-space-size=16 -e 'for (const all = []; ; ) all.push({})'",
                "node -e 'process.kill(process.pid, 9)'"
            })
    void aServerThatRunsOutOfMemoryHasItsOwnCode(String command) {
        JsonNode build =
                app.change(replacing(Map.of("package.json", "{\"scripts\": {\"start\": \"" + command + "\"}}")));

        assertFault(build, "OUT_OF_MEMORY", "", "The server");
    }

    @Test
    @Tag("full")
    void aPageWhoseTabIsKilledForMemoryIsTheAppsFault() {
        try (App own = Life.live(Stack.shared(), "hungry")) {
            Stack.shared().e2b().limitMemory(Life.sandboxId(own), 600);

            JsonNode build = own.build(Map.of(
                    "page.html",
                    "<h1>two</h1><script>kept = Array.from({length: 60}, () => new Uint8Array(5e7).fill(1))</script>"));

            App.assertError(build, "rolled_back", "OUT_OF_MEMORY");
            assertThat(build.at("/error/message").asString()).contains("did not fit in the sandbox");
            Life.assertServes(own, "one");
        }
    }

    @Test
    void newCodeAnswersEvenIfTheOldServerLeftItsParent() {
        Map<String, String> forking = with(
                nodeApp("old"),
                "child.js",
                "process.on('SIGTERM', () => {});\n" + nodeApp("").get("server.js"),
                "server.js",
                "require('child_process').fork('child.js', { detached: true });");
        assertReady(app.change(replacing(forking)));

        assertReady(app.build(Map.of("page.html", "<h1>new</h1>")));

        assertThat(app.visit("/").text()).isEqualTo("<h1>new</h1>");
        assertThat(app.inSandbox("grep -l 'child[.]js' /proc/[0-9]*/cmdline").stdout())
                .hasLineCount(1);
    }

    @Test
    @Tag("full")
    void aServerOutlivesACommandsDeadlineAndCanBeRestarted() {
        assertReady(app.change(replacing(server("html('process ' + process.pid);"))));
        String first = app.visit("/").text();

        await().during(Duration.ofSeconds(65))
                .atMost(App.PATIENCE)
                .pollInterval(Duration.ofSeconds(5))
                .until(() -> app.visit("/").text(), first::equals);
        app.call("POST", "/restart", null);

        assertThat(app.visit("/").text()).startsWith("process ").isNotEqualTo(first);
    }

    @Test
    void vitesLockFolderIsRemovedBeforeAStartWithoutAWord() {
        app.inSandbox("mkdir -p node_modules/.vite/lock && echo '{}' >node_modules/.vite/lock/1.json");

        JsonNode build =
                run("console.error('locked:', require('fs').existsSync('node_modules/.vite/lock')); process.exit(3);");

        assertThat(build.at("/error/logTail").asString())
                .contains("locked: false")
                .doesNotContain("rm:");
    }

    @Test
    @Tag("full")
    void aServersLogKeepsOnlyItsEndOnDiskAndIsStillFollowed() {
        try (App app = Life.live(Stack.shared(), "flood")) {
            app.inSandbox("yes $(printf %0999d 0) | head -n 24000 >> ~/.pawl/server.log");

            Life.soon()
                    .until(() -> Integer.parseInt(app.inSandbox("du -m ~/.pawl/server.log | cut -f1")
                                    .stdout()
                                    .strip())
                            <= 9);
            Life.soon()
                    .until(() -> app.visit("/afterwards").status() == 200
                            && Stack.shared()
                                    .store()
                                    .events()
                                    .before(app.stored().id(), Long.MAX_VALUE, null, Event.Type.LOG, 5)
                                    .stream()
                                    .anyMatch(line -> line.data().contains("asked for /afterwards")));
        }
    }
}
