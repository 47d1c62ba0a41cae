package dev.pawl.workflows.preview;

import dev.pawl.domain.build.ErrorCode;
import dev.pawl.workflows.Failures;
import dev.pawl.workflows.Target;
import io.temporal.failure.ApplicationFailure;
import io.temporal.failure.TemporalFailure;

public final class IterationWorkflowImpl implements IterationWorkflow {
    @Override
    public void run(ProjectWork build) {
        Target trial = build.trial();
        boolean needsRollback = false;
        try {
            if (!BuildOutcome.begin(build)) {
                return;
            }
            boolean usable = !build.paused() || Pipeline.resume(trial);
            // Set before the step, since one that timed out may still have happened.
            needsRollback = true;
            BuildOutcome.promote(usable ? tryInPlace(trial) : Pipeline.inNewSandbox(trial.in("")));
        } catch (TemporalFailure failure) {
            if (needsRollback) {
                LiveVersion.rollBack(build);
            }
            throw BuildOutcome.fail(build, failure);
        }
    }

    /** A lost sandbox says nothing about the version, so it gets another. */
    private static Target tryInPlace(Target trial) {
        try {
            return Pipeline.inPlace(trial);
        } catch (ApplicationFailure failure) {
            if (Failures.codeOf(failure) != ErrorCode.SANDBOX_LOST) {
                throw failure;
            }
            return Pipeline.replace(trial, failure);
        }
    }
}
