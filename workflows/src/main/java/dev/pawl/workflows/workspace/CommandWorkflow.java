package dev.pawl.workflows.workspace;

import io.temporal.workflow.WorkflowInterface;
import io.temporal.workflow.WorkflowMethod;

/** Readies the workspace, runs one command in it, and saves what the command made. */
@WorkflowInterface
public interface CommandWorkflow {
    @WorkflowMethod
    void run(WorkspaceWork command);
}
