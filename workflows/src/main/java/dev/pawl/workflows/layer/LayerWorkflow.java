package dev.pawl.workflows.layer;

import dev.pawl.workflows.Target;
import io.temporal.workflow.WorkflowInterface;
import io.temporal.workflow.WorkflowMethod;

@WorkflowInterface
public interface LayerWorkflow {
    @WorkflowMethod
    void run(Target layer);
}
