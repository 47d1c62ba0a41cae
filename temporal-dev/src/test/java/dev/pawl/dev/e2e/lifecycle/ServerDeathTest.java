package dev.pawl.dev.e2e.lifecycle;

import static dev.pawl.dev.e2e.Life.live;
import static dev.pawl.dev.e2e.Life.sandboxId;
import static dev.pawl.dev.e2e.Life.soon;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.pawl.dev.e2e.App;
import dev.pawl.dev.e2e.Life;
import dev.pawl.dev.e2e.Sources;
import dev.pawl.dev.e2e.Stack;
import dev.pawl.dev.e2e.Verdicts;
import dev.pawl.domain.build.SandboxLayout;
import dev.pawl.store.sandbox.SandboxRecord;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Timeout(240)
@Tag("full")
class ServerDeathTest {
    private final Stack stack = Stack.shared();

    @Test
    void aVersionThatDiesByItselfGivesWayToTheLastGoodOne() {
        try (App app = stack.newApp("dies")) {
            Verdicts.assertReady(app.build(Sources.server("html('good')")));
            Verdicts.assertReady(app.build(dyingAfter(3000)));

            // Visits go on all the while, and are not taken for the cause.
            soon().until(() -> app.visit("/").text(), "good"::equals);

            assertThat(app.notices()).containsExactly("SERVER_CRASHED", "VERSION_WITHDRAWN");
            Verdicts.assertFault(app.verdict(2), "RUNTIME_ERROR", "server.js:5", "out of luck");
            assertThat(app.project().path("liveVersion").asInt()).isEqualTo(1);
        }
    }

    @Test
    void withNoVersionToGoBackToItIsRestartedAndThenStopped() {
        try (App app = stack.newApp("dies")) {
            Verdicts.assertReady(app.build(dyingAfter(2500)));

            await().atMost(App.PATIENCE).until(app::state, "stopped"::equals);

            assertThat(app.notices()).hasSize(5).endsWith("SERVER_CRASHED", "SERVER_GAVE_UP");
            assertThat(app.project().at("/lastError/logTail").asString()).contains("out of luck");
            soon().until(app::sandboxes, List::isEmpty);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"nope()", "html('bye'), setTimeout(() => nope(), 100)"})
    void aCrashThatAVisitorCausesOnlyRestartsTheServer(String crash) {
        try (App app = stack.newApp("crash")) {
            Verdicts.assertReady(app.build(Sources.server("html('one')")));
            Verdicts.assertReady(app.build(Sources.server("request.url === '/crash' ? (" + crash + ") : html('two')")));
            for (int crashes = 1; crashes <= 5; crashes++) {
                int reported = crashes;
                app.visit("/crash");
                soon().until(() -> app.notices().size() == reported);
                awaitRepair(app);
            }

            assertThat(app.notices()).containsOnly("SERVER_CRASHED");
            assertThat(app.visit("/").text()).isEqualTo("two");
        }
    }

    @Test
    void aBackEndThatDiesBesideThePagesServerIsRestarted() {
        Map<String, String> files = Sources.with(
                Sources.server(
                        "fetch('http://localhost:3001' + request.url).then(reply => reply.text()).then(html, () => html('down'))"),
                "package.json",
                "{\"scripts\": {\"start\": \"node api.js & node server.js\"}}",
                "api.js",
                "require('http').createServer((q, s) => q.url === '/crash' ? nope() : s.end('<p>up')).listen(3001)");
        try (App app = stack.newApp("beside")) {
            Verdicts.assertReady(app.build(files));
            assertThat(app.visit("/crash").text()).isEqualTo("down");

            soon().until(() -> app.visit("/").text(), "<p>up"::equals);
            assertThat(app.notices()).containsExactly("SERVER_CRASHED");
        }
    }

    @Test
    void aBackEndThatAVisitorCrashesThroughVitesProxyIsOnlyRestarted() {
        Map<String, String> files = Map.of(
                "package.json",
                        "{\"scripts\": {\"dev\": \"node api.js & vite\"}, \"dependencies\": {\"vite\": \"8.4.6\"}}",
                "vite.config.mjs", "export default { server: { proxy: { '/api': 'http://localhost:3001' } } }",
                "index.html", "<h1>One</h1>",
                "api.js",
                        "require('http').createServer((q, s) => q.url === '/api/crash' ? nope() : s.end('up')).listen(3001)");
        try (App app = stack.newApp("proxied")) {
            Verdicts.assertReady(app.build(files));
            Verdicts.assertReady(app.build(Map.of("index.html", "<h1>Two</h1>")));

            assertThat(app.visit("/api/crash").status()).isEqualTo(502);
            soon().until(() -> !app.notices().isEmpty());

            SandboxRecord sandbox =
                    stack.store().sandboxes().get(app.stored().sandbox()).orElseThrow();
            assertThat(sandbox.probation()).as("how long visitors are held").isZero();
            awaitRepair(app);
            assertThat(app.visit("/api/orders").text()).isEqualTo("up");
            assertThat(app.notices()).containsExactly("SERVER_CRASHED");
        }
    }

    private static Map<String, String> dyingAfter(int millis) {
        Map<String, String> files = Sources.server("html('dying')");
        return Sources.with(
                files,
                "server.js",
                files.get("server.js") + "setTimeout(() => { throw Error('out of luck') }, " + millis + ");");
    }

    @Test
    void aDeadSidecarIsStartedAgainAndTheServerIsLeftAlone() {
        try (App app = live(stack, "sidecar")) {
            String run = Life.serverRun(app);
            String sandbox = sandboxId(app);

            assertThat(app.inSandbox("kill -KILL -- -$(cat " + SandboxLayout.STATE + "/sidecar.pid)")
                            .exitCode())
                    .isZero();

            assertThat(Life.serverRun(app)).isEqualTo(run);
            assertThat(app.sandboxes()).containsExactly(sandbox);
        }
    }

    private void awaitRepair(App app) {
        soon().until(() -> app.stored().wish() == null
                && stack.store()
                        .sandboxes()
                        .get(app.stored().sandbox())
                        .orElseThrow()
                        .settled());
    }
}
