package dev.pawl.dev.e2e.lifecycle;

import static dev.pawl.dev.e2e.App.assertError;
import static dev.pawl.dev.e2e.Life.live;
import static dev.pawl.dev.e2e.Life.pause;
import static dev.pawl.dev.e2e.Life.sandboxId;
import static dev.pawl.dev.e2e.Life.serverRun;
import static dev.pawl.dev.e2e.Life.soon;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pawl.dev.e2e.App;
import dev.pawl.dev.e2e.OnShortLimits;
import dev.pawl.e2b.local.Fault;
import dev.pawl.e2b.local.Operation;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

/** E2B turns calls down that have nothing to do with the sandbox, which must survive that with its processes. */
@Tag("full")
class BusyE2bTest extends OnShortLimits {
    @Test
    void aCreateAPauseAndAResumeOutlastTheirAttempts() {
        script.times(6, Operation.CREATE, Fault.noCapacity());
        try (App app = live(stack, "busy")) {
            String run = serverRun(app);

            script.times(5, Operation.PAUSE, Fault.status(503));
            pause(app);
            script.times(2, Operation.RESUME, Fault.noCapacity()).times(3, Operation.RESUME, Fault.placementTimeout());

            assertThat(serverRun(app)).isEqualTo(run);
            assertThat(app.notices()).isEmpty();
        }
    }

    @Test
    void aBlockedTeamKeepsTheSandboxThatPawlPaused() {
        try (App app = live(stack, "blocked")) {
            String run = serverRun(app);
            pause(app);
            script.blockTeam();

            JsonNode build = app.build(Map.of("page.html", "<h1>two</h1>"));

            assertError(build, "rolled_back", "RESUME_REFUSED");
            assertThat(build.at("/error/message").asString()).contains("team is blocked");
            assertSurvives(app, run);
        }
    }

    @Test
    void aBlockedTeamKeepsTheSandboxThatE2bPaused() {
        try (App app = live(stack, "lapsed")) {
            String run = serverRun(app);
            script.blockTeam();

            soon().until(() -> app.notices().contains("WAKE_FAILED"));

            assertThat(app.project().at("/lastError/code").asString()).isEqualTo("RESUME_REFUSED");
            assertSurvives(app, run);
            assertThat(app.notices()).containsExactly("WAKE_FAILED");
        }
    }

    private void assertSurvives(App app, String run) {
        app.awaitState("paused");
        assertThat(script.requests(Operation.KILL))
                .noneMatch(kill -> kill.sandboxId().equals(sandboxId(app)));
        script.clearFaults();
        app.call("POST", "/resume", null);
        assertThat(serverRun(app)).isEqualTo(run);
    }
}
