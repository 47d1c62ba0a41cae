package dev.pawl.workflows.webhook;

import io.temporal.activity.ActivityOptions;
import io.temporal.common.RetryOptions;
import io.temporal.workflow.CancellationScope;
import io.temporal.workflow.Workflow;
import java.time.Duration;

public final class WebhookWorkflowImpl implements WebhookWorkflow {
    /** A receiver's failure is a result. These retries are for Pawl's own, such as a worker's death. */
    private final WebhookSteps steps = Workflow.newActivityStub(
            WebhookSteps.class,
            ActivityOptions.newBuilder()
                    .setSummary("Send the deliveries that are due")
                    .setStartToCloseTimeout(Duration.ofSeconds(45))
                    .setRetryOptions(RetryOptions.newBuilder()
                            .setMaximumInterval(Duration.ofSeconds(30))
                            .build())
                    .build());

    private boolean news;

    @Override
    public void run(String webhook) {
        while (!Workflow.getInfo().isContinueAsNewSuggested()) {
            news = false;
            Duration nextIn = steps.sendDue(webhook).nextIn();
            if (nextIn == null && !news) {
                return;
            }
            if (nextIn != null && !nextIn.isZero() && !news) {
                backOff(nextIn);
            }
        }
        Workflow.continueAsNew(webhook);
    }

    @Override
    public void lookAgain() {
        news = true;
    }

    /** The scope ends the timer, which a signal would leave behind. */
    private void backOff(Duration time) {
        CancellationScope timer = Workflow.newCancellationScope(() -> Workflow.await(time, () -> news));
        timer.run();
        timer.cancel();
    }
}
