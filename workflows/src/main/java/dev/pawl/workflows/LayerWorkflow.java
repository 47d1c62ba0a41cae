package dev.pawl.workflows;

import io.temporal.workflow.WorkflowInterface;
import io.temporal.workflow.WorkflowMethod;

/** Installs one set of dependencies in a clean sandbox and snapshots it. No build waits for it. */
@WorkflowInterface
public interface LayerWorkflow {
    @WorkflowMethod
    void run(Target layer);
}
