package dev.pawl.workflows.webhook;

import io.temporal.activity.ActivityInterface;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

@ActivityInterface
public interface WebhookSteps {
    /**
     * The ids of the deliveries that were attempted.
     *
     * @param nextIn how long until another is due, or null if none is pending
     */
    record Round(
            List<String> delivered,
            List<String> undelivered,
            @Nullable Duration nextIn) {}

    /** Attempts a few of the deliveries that are due, side by side, and stores what came of each. */
    Round sendDue(String webhook);
}
