package dev.pawl.dev.e2e.lifecycle;

import static dev.pawl.dev.e2e.Life.live;
import static dev.pawl.dev.e2e.Life.sandboxId;
import static dev.pawl.dev.e2e.Life.soon;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pawl.dev.e2e.App;
import dev.pawl.dev.e2e.Life;
import dev.pawl.dev.e2e.Stack;
import dev.pawl.domain.build.SandboxLayout;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(240)
@Tag("full")
class ServerDeathTest {
    private final Stack stack = Stack.shared();

    @Test
    void aServerThatKeepsDyingIsRestartedThreeTimesAndThenStopped() {
        try (App app = live(stack, "crash")) {
            for (int crash = 1; crash <= 3; crash++) {
                String run = Life.serverRun(app);
                int reported = crash;
                crash(app);
                soon().until(() -> app.notices().size() == reported);
                awaitRepair(app);
                assertThat(Life.serverRun(app)).isNotEqualTo(run);
            }
            assertThat(app.project().at("/lastError/code").asString()).isEqualTo("SERVER_EXITED");
            assertThat(app.project().at("/lastError/logTail").asString()).contains("out of luck");

            crash(app);

            soon().until(app::state, "stopped"::equals);
            assertThat(app.notices())
                    .containsExactly("SERVER_CRASHED", "SERVER_CRASHED", "SERVER_CRASHED", "SERVER_GAVE_UP");
            soon().until(app::sandboxes, List::isEmpty);
        }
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

    /** A death during a repair is that repair's to handle, so this waits until none is under way. */
    private void crash(App app) {
        awaitRepair(app);
        app.inSandbox("kill -USR2 $(cat /tmp/server.pid)");
    }
}
