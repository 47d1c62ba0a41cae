package dev.pawl.workflows.preview;

import dev.pawl.workflows.SearchKeys;
import io.temporal.failure.ApplicationFailure;
import io.temporal.failure.CanceledFailure;
import io.temporal.workflow.Async;
import io.temporal.workflow.CancellationScope;
import io.temporal.workflow.ChildWorkflowOptions;
import io.temporal.workflow.Promise;
import io.temporal.workflow.Workflow;
import java.time.Duration;

/** A build's workflow, as its project sees it. The verdict is in the store, so its result says only that it ended. */
final class BuildChild {
    private final CancellationScope scope;
    private Promise<Boolean> reachedVerdict = Workflow.newPromise(false);

    BuildChild(ProjectWork build) {
        ChildWorkflowOptions options = ChildWorkflowOptions.newBuilder()
                .setWorkflowId(build.project().buildWorkflowId(build.version()))
                .setWorkflowTaskTimeout(ProjectWorkflow.TASK_TIMEOUT)
                .setStaticSummary("Build version " + build.version() + " of "
                        + build.project().name())
                .setTypedSearchAttributes(SearchKeys.ofBuild(build))
                .build();
        scope = Workflow.newCancellationScope(() -> {
            Promise<Void> result = build.kind() == ProjectWork.Kind.ITERATE
                    ? Async.procedure(Workflow.newChildWorkflowStub(IterationWorkflow.class, options)::run, build)
                    : Async.procedure(Workflow.newChildWorkflowStub(BuildWorkflow.class, options)::run, build);
            reachedVerdict = result.handle((none, failure) -> failure == null
                    || failure.getCause() instanceof ApplicationFailure
                    || failure.getCause() instanceof CanceledFailure);
        });
        scope.run();
    }

    boolean hasEnded() {
        return reachedVerdict.isCompleted();
    }

    void cancel() {
        scope.cancel();
    }

    void awaitEnd() {
        if (!reachedVerdict.get()) {
            // It was terminated or could not start. The build may still be queued, so this keeps the retry slow.
            Workflow.sleep(Duration.ofSeconds(1));
        }
    }
}
