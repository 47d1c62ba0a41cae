package dev.pawl.workflows.layer;

import dev.pawl.workflows.Target;
import io.temporal.workflow.WorkflowInterface;
import io.temporal.workflow.WorkflowMethod;

/** Installs one set of dependencies in a clean sandbox and snapshots it. No build waits for it. */
@WorkflowInterface
public interface LayerWorkflow {
    @WorkflowMethod
    void run(Target layer);
}
