package dev.pawl.workflows.preview;

import io.temporal.workflow.WorkflowInterface;
import io.temporal.workflow.WorkflowMethod;

/** Tries a version in the sandbox that serves the live one, and goes back to that if it fails or is cancelled. */
@WorkflowInterface
public interface IterationWorkflow {
    @WorkflowMethod
    void run(ProjectWork build);
}
