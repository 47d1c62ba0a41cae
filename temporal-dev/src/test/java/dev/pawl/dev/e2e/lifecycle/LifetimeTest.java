package dev.pawl.dev.e2e.lifecycle;

import static dev.pawl.dev.e2e.Life.assertServes;
import static dev.pawl.dev.e2e.Life.live;
import static dev.pawl.dev.e2e.Life.pause;
import static dev.pawl.dev.e2e.Life.sandboxId;
import static dev.pawl.dev.e2e.Life.soon;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pawl.dev.e2e.App;
import dev.pawl.dev.e2e.Life;
import dev.pawl.dev.e2e.OnShortLimits;
import dev.pawl.e2b.client.SandboxState;
import dev.pawl.e2b.local.Operation;
import dev.pawl.e2b.local.PlanLimits;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.springframework.context.SmartLifecycle;

@Tag("full")
class LifetimeTest extends OnShortLimits {
    @Test
    void aSandboxIsRenewedWhilePawlRunsAndPausesByItselfWhenPawlIsDown() {
        SmartLifecycle worker = stack.dev().context().getBean("runningWorker", SmartLifecycle.class);
        try (App app = live(stack, "renewed")) {
            String sandbox = sandboxId(app);
            Instant expiry = atE2b(sandbox).endAt();
            soon().until(() -> atE2b(sandbox).endAt().isAfter(expiry));
            assertThat(atE2b(sandbox).state()).isEqualTo(SandboxState.RUNNING);

            worker.stop();
            try {
                soon().until(() -> atE2b(sandbox).state() == SandboxState.PAUSED);
            } finally {
                worker.start();
            }

            assertServes(app, "one");
            assertThat(app.sandboxes()).containsExactly(sandbox);
        }
    }

    @Test
    void aSandboxIsPausedAndResumedBeforeThePlansCapAndVisitorsNoticeNothing() {
        try (App app = live(stack, "capped")) {
            String run = Life.serverRun(app);
            pause(app);
            script.limits(PlanLimits.DEFAULT.withMaxLifetime(LEASE.plusSeconds(1)));

            soon().pollInterval(Duration.ofMillis(10)).until(() -> {
                boolean recycled = app.notices().contains("SANDBOX_RECYCLED");
                assertThat(Life.serverRun(app)).isEqualTo(run);
                return recycled;
            });

            assertThat(app.notices()).containsOnly("SANDBOX_RECYCLED");
        }
    }

    @Test
    void aWorkspaceThatRunsOnlyQuickCommandsKeepsItsLease() {
        try (App app = stack.newApp("quick")) {
            run(app, "true");
            String sandbox = app.project().at("/workspace/sandboxId").asString();
            Instant firstExpiry = atE2b(sandbox).endAt();

            soon().pollInterval(Duration.ofMillis(500)).until(() -> {
                assertThat(atE2b(sandbox).state()).isEqualTo(SandboxState.RUNNING);
                run(app, "true");
                return Instant.now().isAfter(firstExpiry.plusSeconds(2));
            });

            assertThat(script.requests(Operation.RESUME)).isEmpty();
        }
    }

    @Test
    void aWorkspaceIsPausedAndResumedBeforeThePlansCapWithAllThatItHolds() {
        script.limits(PlanLimits.DEFAULT.withMaxLifetime(LEASE.plusSeconds(1)));
        try (App app = stack.newApp("capped")) {
            run(app, "echo kept > /tmp/note");

            soon().until(() -> app.notices().contains("SANDBOX_RECYCLED"));

            run(app, "grep kept /tmp/note");
            assertThat(app.notices()).containsOnly("SANDBOX_RECYCLED");
        }
    }

    private static void run(App app, String command) {
        assertThat(app.call("POST", "/commands", Map.of("command", command))
                        .json()
                        .path("exitCode")
                        .asInt(-1))
                .isZero();
    }
}
