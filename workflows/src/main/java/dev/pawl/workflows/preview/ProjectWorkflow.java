package dev.pawl.workflows.preview;

import dev.pawl.domain.project.ProjectRef;
import io.temporal.workflow.SignalMethod;
import io.temporal.workflow.WorkflowInterface;
import io.temporal.workflow.WorkflowMethod;
import java.time.Duration;

/** Does one project's work, one piece at a time, so that none can race. It completes when the project is asleep. */
@WorkflowInterface
public interface ProjectWorkflow {
    String TASK_QUEUE = "pawl";

    /** How soon another worker takes over a workflow task, and the local activities in it, from one that died. */
    Duration TASK_TIMEOUT = Duration.ofSeconds(5);

    @WorkflowMethod
    void run(ProjectRef project);

    /** Says that the store has something new. The store is the only queue, so a repeat does no harm. */
    @SignalMethod
    void lookAgain();
}
