package dev.pawl.dev.e2e;

import dev.pawl.workflows.cleanup.CleanupReport;
import dev.pawl.workflows.cleanup.CleanupRules;
import dev.pawl.workflows.cleanup.CleanupWorkflow;
import dev.pawl.workflows.preview.ProjectWorkflow;
import io.temporal.client.WorkflowClient;
import io.temporal.client.WorkflowOptions;

public final class Cleanups {
    private Cleanups() {}

    /** Runs cleanup now, and waits for its end. */
    public static CleanupReport run(WorkflowClient temporal, CleanupRules rules) {
        WorkflowOptions options = WorkflowOptions.newBuilder()
                .setTaskQueue(ProjectWorkflow.TASK_QUEUE)
                .build();
        return temporal.newWorkflowStub(CleanupWorkflow.class, options).run(rules);
    }
}
