package dev.pawl.store.webhook;

import dev.pawl.domain.webhook.WebhookEvent;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * One event on its way to one endpoint.
 *
 * @param payload the body of each attempt
 * @param dueAt when the next attempt is due, while it is pending
 */
public record Delivery(
        String id,
        WebhookEvent event,
        String payload,
        Status status,
        int attempts,
        @Nullable Integer responseStatus,
        @Nullable String error,
        Instant createdAt,
        @Nullable Instant attemptedAt,
        Instant dueAt) {

    public enum Status {
        PENDING,
        DELIVERED,
        FAILED
    }

    /**
     * What came of an attempt.
     *
     * @param error null if the receiver took it
     * @param retryAt null if there is to be no other attempt
     */
    public record Outcome(
            @Nullable Integer responseStatus,
            @Nullable String error,
            @Nullable Instant retryAt) {
        public Status status() {
            if (error == null) {
                return Status.DELIVERED;
            }
            return retryAt == null ? Status.FAILED : Status.PENDING;
        }
    }
}
