package dev.pawl.dev.e2e.lifecycle;

import static dev.pawl.dev.e2e.App.assertError;
import static dev.pawl.dev.e2e.App.assertStatus;
import static dev.pawl.dev.e2e.Life.assertServes;
import static dev.pawl.dev.e2e.Life.live;
import static dev.pawl.dev.e2e.Life.pause;
import static dev.pawl.dev.e2e.Life.sandboxId;
import static dev.pawl.dev.e2e.Life.soon;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pawl.dev.e2e.App;
import dev.pawl.dev.e2e.Life;
import dev.pawl.dev.e2e.OnShortLimits;
import dev.pawl.e2b.local.Operation;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

@Tag("full")
class TimeLimitsTest extends OnShortLimits {
    @Test
    void aCreateThatTimesOutFailsTheBuildAndItsLateSandboxIsKilled() {
        try (App app = stack.newApp("slow-create")) {
            timeOut(Operation.CREATE, 6);

            JsonNode build = app.build(Life.source("one"));

            assertError(build, "failed", "CREATE_TIMEOUT");
            assertThat(activities(build)).containsExactly("CreateSandbox", "CompensateReleaseNewSandbox");
            soon().until(() -> !script.requests(Operation.KILL).isEmpty()
                    && stack.e2b().sandboxIds().isEmpty());
        }
    }

    @Test
    void aResumeThatTimesOutGetsTheBuildANewSandbox() {
        try (App app = live(stack, "slow-resume")) {
            String old = sandboxId(app);
            pause(app);
            timeOut(Operation.RESUME, 4);

            JsonNode build = app.build(Map.of("page.html", "<h1>two</h1>"));

            assertStatus(build, "ready");
            assertThat(activities(build))
                    .startsWith("ResumeSandbox", "SaveData", "CompensateDiscardSandbox", "CreateSandbox");
            assertThat(build.at("/warnings/0/message").asString()).contains("did not resume the sandbox in time");
            assertThat(app.sandboxes()).hasSize(1).doesNotContain(old);
            assertServes(app, "two");
        }
    }

    @Test
    void anInstallThatTimesOutIsEndedAndRolledBack() {
        try (App app = live(stack, "slow-install")) {
            app.call("PATCH", "", Map.of("installCommand", "echo $$ >/tmp/install.pid; sleep 600"));

            JsonNode build = app.verdict(2);

            assertError(build, "rolled_back", "INSTALL_TIMEOUT");
            assertThat(activities(build)).containsSubsequence("Install", "CompensateRestoreLiveVersion");
            assertThat(app.inSandbox("test -s /tmp/install.pid && ! kill -0 $(cat /tmp/install.pid)")
                            .exitCode())
                    .isZero();
            assertServes(app, "one");
        }
    }

    private List<String> activities(JsonNode build) {
        return stack.activities(build.path("workflowId").asString());
    }
}
