package dev.pawl.workflows.cleanup;

import io.temporal.workflow.WorkflowInterface;
import io.temporal.workflow.WorkflowMethod;

/** Runs every {@link Sweep}. If one fails the rest still run, and the workflow fails with the report as its detail. */
@WorkflowInterface
public interface CleanupWorkflow {
    String SCHEDULE_ID = "pawl-cleanup";

    @WorkflowMethod
    CleanupReport run(CleanupRules rules);
}
