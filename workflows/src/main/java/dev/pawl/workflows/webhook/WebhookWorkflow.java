package dev.pawl.workflows.webhook;

import io.temporal.workflow.SignalMethod;
import io.temporal.workflow.WorkflowInterface;
import io.temporal.workflow.WorkflowMethod;

/** Sends one endpoint's deliveries as they fall due. It completes when none is pending. */
@WorkflowInterface
public interface WebhookWorkflow {
    /** A queue of its own, so that no receiver can take a slot from a build. */
    String TASK_QUEUE = "pawl-webhooks";

    @WorkflowMethod
    void run(String webhook);

    /** Says that the store has a new delivery. A repeat does no harm. */
    @SignalMethod
    void lookAgain();
}
