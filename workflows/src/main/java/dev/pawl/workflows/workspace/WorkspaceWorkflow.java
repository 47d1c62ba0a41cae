package dev.pawl.workflows.workspace;

import dev.pawl.domain.project.ProjectRef;
import io.temporal.workflow.SignalMethod;
import io.temporal.workflow.WorkflowInterface;
import io.temporal.workflow.WorkflowMethod;

/**
 * Does the work of one project's workspace, one piece at a time. It is apart from the project's own workflow, so that
 * commands and builds never wait for each other. It completes when the workspace is asleep.
 */
@WorkflowInterface
public interface WorkspaceWorkflow {
    @WorkflowMethod
    void run(ProjectRef project);

    /** Says that the store has something new. */
    @SignalMethod
    void lookAgain();
}
