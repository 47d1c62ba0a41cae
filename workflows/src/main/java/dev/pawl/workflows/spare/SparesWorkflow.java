package dev.pawl.workflows.spare;

import dev.pawl.workflows.Target;
import io.temporal.workflow.WorkflowInterface;
import io.temporal.workflow.WorkflowMethod;
import java.util.List;

/** Refills a tenant's pool after one build. */
@WorkflowInterface
public interface SparesWorkflow {
    @WorkflowMethod
    void run(List<Target> spares);
}
