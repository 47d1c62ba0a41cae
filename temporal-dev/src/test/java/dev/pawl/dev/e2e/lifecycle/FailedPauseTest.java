package dev.pawl.dev.e2e.lifecycle;

import static dev.pawl.dev.e2e.App.assertStatus;
import static dev.pawl.dev.e2e.Life.assertServes;
import static dev.pawl.dev.e2e.Life.live;
import static dev.pawl.dev.e2e.Life.pause;
import static dev.pawl.dev.e2e.Life.sandboxId;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pawl.dev.e2e.App;
import dev.pawl.dev.e2e.Life;
import dev.pawl.dev.e2e.OnShortLimits;
import dev.pawl.e2b.local.Fault;
import dev.pawl.e2b.local.Operation;
import java.util.List;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

class FailedPauseTest extends OnShortLimits {
    @Test
    void aSandboxThatWillNotPauseIsReleasedAndTheNextVisitRebuildsIt() {
        try (App app = live(stack, "no-pause")) {
            for (Fault fault : List.of(Fault.status(403), Fault.status(500), Fault.destroySandbox())) {
                script.always(Operation.PAUSE, sandboxId(app), fault);

                JsonNode project = app.call("POST", "/pause", null).json();

                assertThat(project.path("state").asString())
                        .as("after %s", fault)
                        .isEqualTo("stopped");
                assertThat(stack.e2b().sandboxIds()).isEmpty();
                assertServes(app, "one");
            }
            JsonNode build = app.verdict(1);
            assertStatus(build, "ready");
            assertThat(build.path("warnings").findValuesAsString("code")).containsOnly("PAUSE_FAILED");
            assertThat(Life.step(build, "pause").path("status").asString()).isEqualTo("failed");

            script.once(Operation.PAUSE, Fault.status(503));
            pause(app);
        }
    }
}
