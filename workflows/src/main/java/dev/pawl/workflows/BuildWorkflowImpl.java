package dev.pawl.workflows;

import io.temporal.failure.TemporalFailure;

public final class BuildWorkflowImpl implements BuildWorkflow {
    @Override
    public void run(Work build) {
        try {
            if (Verdict.begin(build)) {
                Verdict.promote(Pipeline.inNewSandbox(build.trial()));
            }
        } catch (TemporalFailure failure) {
            throw Verdict.fail(build, failure);
        } finally {
            // After a failure too: the fix is likely to have the same dependencies.
            LayerWorkflowImpl.offer(build.trial());
        }
    }
}
