package dev.pawl.dev.e2e.lifecycle;

import static dev.pawl.dev.e2e.App.assertStatus;
import static dev.pawl.dev.e2e.Life.assertServes;
import static dev.pawl.dev.e2e.Life.awaitStep;
import static dev.pawl.dev.e2e.Life.live;
import static dev.pawl.dev.e2e.Life.pause;
import static dev.pawl.dev.e2e.Life.sandboxId;
import static dev.pawl.dev.e2e.Life.soon;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pawl.dev.e2e.App;
import dev.pawl.dev.e2e.Life;
import dev.pawl.dev.e2e.Reply;
import dev.pawl.dev.e2e.Stack;
import dev.pawl.dev.e2e.Tab;
import dev.pawl.e2b.client.E2bClient;
import dev.pawl.e2b.client.SandboxState;
import dev.pawl.e2b.local.Fault;
import dev.pawl.e2b.local.Operation;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import okhttp3.Request;
import okhttp3.Response;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(240)
class SleepTest {
    private final Stack stack = Stack.shared();

    @Test
    void aProjectThatPausesAtOnceIsWokenByABuildAResumeOrAVisit() {
        try (App app = stack.newApp("at-once")) {
            app.call("PATCH", "", Map.of("pauseAfterSeconds", 0));
            assertStatus(app.build(Life.source("one")), "ready");
            awaitStep(app, 1, "pause", "done");
            String sandbox = sandboxId(app);
            assertThat(app.state()).isEqualTo("paused");
            assertThat(stateAtE2b(sandbox)).isEqualTo(SandboxState.PAUSED);

            assertStatus(app.build(Map.of("page.html", "<h1>two</h1>")), "ready");
            awaitStep(app, 2, "pause", "done");

            assertThat(app.call("POST", "/resume", null).json().path("state").asString())
                    .isEqualTo("running");
            String run = Life.serverRun(app);
            pause(app);
            assertServes(app, "two");
            assertThat(Life.serverRun(app)).isEqualTo(run);
            assertThat(app.sandboxes()).containsExactly(sandbox);
            assertThat(app.notices()).isEmpty();
        }
    }

    @Test
    void anIdleProjectPausesThoughAClientPollsAndAForgottenTabReconnects() {
        try (App app = live(stack, "idle")) {
            String sandbox = sandboxId(app);
            app.call("PATCH", "", Map.of("pauseAfterSeconds", 2));

            soon().during(Duration.ofSeconds(2)).until(() -> {
                actAsAForgottenTab(app);
                app.get("/logs");
                return app.state().equals("paused");
            });

            assertThat(stateAtE2b(sandbox)).isEqualTo(SandboxState.PAUSED);
            assertThat(stack.e2b().script().requests(Operation.RESUME))
                    .noneMatch(request -> request.sandboxId().equals(sandbox));
        }
    }

    @Test
    void aSlowWakeShowsAWaitingPageAndAnOpenStreamGetsTheLogsThatFollow() throws IOException {
        try (App app = live(stack, "slow");
                Response stream = Stack.HTTP
                        .newCall(app.request("GET", "/events", null).build())
                        .execute()) {
            app.visit("/before");
            readUntil(stream, "asked for /before");
            pause(app);
            stack.e2b().script().always(Operation.RESUME, sandboxId(app), Fault.stall(Duration.ofSeconds(5)));

            Reply page = Reply.to(new Request.Builder().url(app.previewUrl()).header("Accept", "text/html"));

            assertThat(page.status()).isEqualTo(503);
            assertThat(page.text()).contains("Waking the preview");
            assertThat(app.visit("/after").text()).contains("<h1>one</h1>");
            assertThat(readUntil(stream, "asked for /after")).noneMatch(line -> line.contains("asked for /before"));
        }
    }

    private static void actAsAForgottenTab(App app) {
        Reply.to(new Request.Builder().url(app.previewUrl()).header("Accept", "text/x-vite-ping"));
        Reply.to(new Request.Builder().url(app.previewUrl() + "/__webpack_hmr").header("Accept", "text/event-stream"));
        Reply.to(new Request.Builder()
                .url(app.previewUrl())
                .header("Connection", "Upgrade")
                .header("Upgrade", "websocket")
                .header("Sec-WebSocket-Version", "13")
                .header("Sec-WebSocket-Key", "AAAAAAAAAAAAAAAAAAAAAA=="));
    }

    @Test
    @Tag("full")
    void realInputKeepsAProjectAwakeAndAForgottenTabThatPostsDoesNot() throws IOException {
        String page = """
                <p id=saved>Notes</p><script>
                setInterval(() => { dispatchEvent(new Event('keydown')); fetch('/save', {method: 'POST'}) }, 100);
                onkeyup = async () => saved.textContent = 'Saved ' + (await fetch('/save', {method: 'POST'})).status;
                </script>""";
        try (App app = stack.newApp("input")) {
            assertStatus(app.build(App.nodeApp(page)), "ready");
            try (Tab tab = Tab.open(app)) {
                app.call("PATCH", "", Map.of("pauseAfterSeconds", 10));
                soon().during(Duration.ofSeconds(13)).until(() -> {
                    tab.press("a");
                    return app.state().equals("running");
                });
                assertThat(stack.e2b().script().requests(Operation.PAUSE))
                        .noneMatch(request -> request.sandboxId().equals(sandboxId(app)));
                app.awaitState("paused");

                tab.evaluate("saved.textContent = ''");
                tab.press("a");
                tab.awaitText("Saved 200");
            }
        }
    }

    private static List<String> readUntil(Response stream, String text) throws IOException {
        List<String> lines = new ArrayList<>();
        do {
            lines.add(stream.body().source().readUtf8LineStrict());
        } while (!lines.get(lines.size() - 1).contains(text));
        return lines;
    }

    private SandboxState stateAtE2b(String sandboxId) {
        return stack.bean(E2bClient.class).get(sandboxId).orElseThrow().state();
    }
}
