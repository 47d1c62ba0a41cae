package dev.pawl.dev.e2e.lifecycle;

import static dev.pawl.dev.e2e.App.assertStatus;
import static dev.pawl.dev.e2e.Life.awaitStep;
import static dev.pawl.dev.e2e.Life.live;
import static dev.pawl.dev.e2e.Life.sandboxId;
import static dev.pawl.dev.e2e.Life.soon;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pawl.dev.e2e.App;
import dev.pawl.dev.e2e.Life;
import dev.pawl.dev.e2e.Reply;
import dev.pawl.dev.e2e.Stack;
import java.util.Map;
import okhttp3.Request;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(240)
class LifecycleCallsTest {
    private final Stack stack = Stack.shared();

    @Test
    void restartRunsANewServerAndAReplacedUrlStopsWorking() {
        try (App app = live(stack, "restart")) {
            String run = Life.serverRun(app);
            String sandbox = sandboxId(app);
            String leaked = app.previewUrl();

            app.call("POST", "/restart", null);
            app.call("POST", "/preview-url", null);

            assertThat(Life.serverRun(app)).isNotEqualTo(run);
            assertThat(app.sandboxes()).containsExactly(sandbox);
            assertThat(Reply.to(new Request.Builder().url(leaked)).status()).isEqualTo(404);
        }
    }

    @Test
    void aStopDuringABuildWaitsForItsVerdict() {
        try (App app = stack.newApp("stop")) {
            int version = app.submit(Map.of("files", App.files(Life.source("one"))));

            assertThat(app.call("POST", "/stop", null).json().path("state").asString())
                    .isEqualTo("stopped");

            assertStatus(app.verdict(version), "ready");
            assertThat(app.sandboxes()).isEmpty();
        }
    }

    @Test
    void aDeleteDuringABuildEndsItAndLeavesNothing() {
        App app = live(stack, "delete");
        String id = app.stored().id();
        String url = app.previewUrl();
        awaitStep(app, app.submit(Life.NEVER_LISTENS), "start", "running");

        assertThat(app.call("DELETE", "", null).status()).isEqualTo(204);

        soon().until(() -> stack.store().projects().byId(id).isEmpty());
        assertThat(app.sandboxes()).isEmpty();
        assertThat(Reply.to(new Request.Builder().url(url)).status()).isEqualTo(404);
    }
}
