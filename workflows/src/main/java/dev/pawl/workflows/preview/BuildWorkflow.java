package dev.pawl.workflows.preview;

import io.temporal.workflow.WorkflowInterface;
import io.temporal.workflow.WorkflowMethod;

/** Makes a version live in a new sandbox. A sandbox that the project has already serves until the install ends. */
@WorkflowInterface
public interface BuildWorkflow {
    @WorkflowMethod
    void run(ProjectWork build);
}
