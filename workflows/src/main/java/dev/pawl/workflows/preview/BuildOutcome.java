package dev.pawl.workflows.preview;

import dev.pawl.domain.build.BuildStatus;
import dev.pawl.domain.build.ErrorCode;
import dev.pawl.workflows.ActivityCall;
import dev.pawl.workflows.Failures;
import dev.pawl.workflows.SearchKeys;
import dev.pawl.workflows.Target;
import io.temporal.failure.CanceledFailure;
import io.temporal.failure.TemporalFailure;
import io.temporal.workflow.CancellationScope;
import io.temporal.workflow.Workflow;

/** How a build's workflow begins and ends, in the store and in the Temporal UI. */
final class BuildOutcome {
    private BuildOutcome() {}

    /** Whether there is anything to build. Files that could run in no sandbox fail here. */
    static boolean begin(ProjectWork build) {
        ProjectLedger ledger = ActivityCall.untilDone(ProjectLedger.class);
        if (!ledger.beginBuild(build)) {
            SearchKeys.setOutcome(BuildStatus.CANCELLED, null);
            return false;
        }
        ledger.inspectFiles(build.trial());
        return true;
    }

    static void promote(Target trial) {
        CancellationScope build = CancellationScope.current();
        Failures.regardless(() -> {
            // Temporal discards a task that a cancellation overtakes, though that task may have promoted already.
            if (build.isCancelRequested()
                    && !ActivityCall.untilDone(ProjectLedger.class).isLive(trial)) {
                throw new CanceledFailure("The build was cancelled.");
            }
            if (ActivityCall.untilDone(BuildSteps.class).promote(trial)) {
                SearchKeys.setOutcome(BuildStatus.READY, null);
            }
        });
    }

    /** Stores the verdict, and gives the failure to end the workflow with, so that it shows as failed or cancelled. */
    static TemporalFailure fail(ProjectWork build, TemporalFailure failure) {
        ErrorCode code = CancellationScope.current().isCancelRequested() ? null : Failures.codeOf(failure);
        Failures.regardless(() -> SearchKeys.setOutcome(
                ActivityCall.untilDone(ProjectLedger.class).failBuild(build, code), code));
        if (code == null) {
            return new CanceledFailure("The build was cancelled.");
        }
        Workflow.getLogger(BuildOutcome.class)
                .info("{} failed: {}", Workflow.getInfo().getWorkflowId(), code);
        // With no cause, the UI shows the code and its summary at a glance. The failed step is in the history.
        return Failures.of(code, false, null);
    }
}
