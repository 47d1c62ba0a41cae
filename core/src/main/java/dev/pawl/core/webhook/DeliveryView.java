package dev.pawl.core.webhook;

import dev.pawl.domain.OneOf;
import dev.pawl.domain.WireNames;
import dev.pawl.domain.webhook.WebhookEvent;
import dev.pawl.store.webhook.Delivery;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/**
 * One event on its way to one webhook, and what came of the last attempt.
 *
 * @param id what the receiver sees as webhook-id
 */
public record DeliveryView(
        String id,
        @OneOf(WebhookEvent.class) String type,
        @OneOf(Delivery.Status.class) String status,
        int attempts,
        @Nullable Integer responseStatus,
        @Nullable String error,
        JsonNode payload,
        Instant createdAt,
        @Nullable Instant attemptedAt,
        @Nullable Instant nextAttemptAt) {

    /** Deliveries, newest first. Pass {@code next} as {@code before} for the following page. */
    public record Page(
            List<DeliveryView> deliveries, @Nullable String next) {}

    public static DeliveryView of(Delivery delivery) {
        return new DeliveryView(
                delivery.id(),
                delivery.event().type(),
                WireNames.name(delivery.status()),
                delivery.attempts(),
                delivery.responseStatus(),
                delivery.error(),
                JsonMapper.shared().readTree(delivery.payload()),
                delivery.createdAt(),
                delivery.attemptedAt(),
                delivery.status() == Delivery.Status.PENDING ? delivery.dueAt() : null);
    }
}
