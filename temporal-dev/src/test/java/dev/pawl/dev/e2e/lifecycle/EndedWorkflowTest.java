package dev.pawl.dev.e2e.lifecycle;

import static dev.pawl.dev.e2e.App.assertError;
import static dev.pawl.dev.e2e.Life.assertServes;
import static dev.pawl.dev.e2e.Life.awaitStep;
import static dev.pawl.dev.e2e.Life.live;
import static dev.pawl.dev.e2e.Life.soon;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pawl.dev.e2e.App;
import dev.pawl.dev.e2e.Life;
import dev.pawl.dev.e2e.OnShortLimits;
import dev.pawl.workflows.cleanup.Sweep;
import org.junit.jupiter.api.Test;

class EndedWorkflowTest extends OnShortLimits {
    @Test
    void aBuildWhoseWorkflowIsTerminatedIsRolledBackByItsProject() {
        try (App app = live(stack, "build-ended")) {
            awaitStep(app, app.submit(Life.NEVER_LISTENS), "start", "running");

            temporal.newUntypedWorkflowStub(app.stored().ref().buildWorkflowId(2))
                    .terminate("By an operator");

            assertError(app.verdict(2), "rolled_back", "WORKFLOW_TERMINATED");
            assertServes(app, "one");
        }
    }

    @Test
    void aProjectWhoseWorkflowIsTerminatedOrCancelledIsRepairedByCleanup() {
        try (App app = live(stack, "project-ended")) {
            String workflowId = app.stored().ref().workflowId();
            awaitStep(app, app.submit(Life.NEVER_LISTENS), "start", "running");
            assertThat(sweptBy(Sweep.STALLED_PROJECTS, rules(false, 10))).isEmpty();

            temporal.newUntypedWorkflowStub(workflowId).terminate("By an operator");

            soon().until(() -> sweptBy(Sweep.STALLED_PROJECTS, rules(false, 10)).contains(workflowId));
            assertError(app.verdict(2), "rolled_back", "WORKFLOW_TERMINATED");
            assertServes(app, "one");

            temporal.newUntypedWorkflowStub(workflowId).cancel();

            soon().until(() -> sweptBy(Sweep.STALLED_PROJECTS, rules(false, 10)).contains(workflowId));
            assertServes(app, "one");
        }
    }
}
