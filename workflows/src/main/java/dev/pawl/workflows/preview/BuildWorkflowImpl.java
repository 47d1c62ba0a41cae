package dev.pawl.workflows.preview;

import dev.pawl.workflows.spare.SparesWorkflowImpl;
import io.temporal.failure.TemporalFailure;

public final class BuildWorkflowImpl implements BuildWorkflow {
    @Override
    public void run(ProjectWork build) {
        try {
            if (BuildOutcome.begin(build)) {
                BuildOutcome.promote(Pipeline.inNewSandbox(build.trial()));
            }
        } catch (TemporalFailure failure) {
            LiveVersion.compareWith(build);
            throw BuildOutcome.fail(build, failure);
        } finally {
            // After a failure too: the fix is likely to have the same dependencies.
            SparesWorkflowImpl.refillAfter(build.trial());
        }
    }
}
