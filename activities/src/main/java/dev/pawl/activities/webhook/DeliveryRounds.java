package dev.pawl.activities.webhook;

import dev.pawl.domain.webhook.AddressRule;
import dev.pawl.store.webhook.Deliveries;
import dev.pawl.store.webhook.Delivery;
import dev.pawl.store.webhook.Webhook;
import dev.pawl.store.webhook.Webhooks;
import dev.pawl.workflows.webhook.WebhookSteps;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.jspecify.annotations.Nullable;

/** Works through an endpoint's queue. An endpoint has one round under way at a time, so a slow one holds one slot. */
public final class DeliveryRounds implements WebhookSteps, AutoCloseable {
    private static final int PER_ROUND = 16;
    private static final Duration ATTEMPT_LIMIT = Duration.ofSeconds(15);

    private final ExecutorService threads = Executors.newCachedThreadPool(
            Thread.ofPlatform().name("pawl-webhook").daemon().factory());
    private final Webhooks webhooks;
    private final Deliveries deliveries;
    private final WebhookSender sender;

    public DeliveryRounds(Webhooks webhooks, Deliveries deliveries, AddressRule rule) {
        this.webhooks = webhooks;
        this.deliveries = deliveries;

        this.sender = new WebhookSender(rule, ATTEMPT_LIMIT);
    }

    @Override
    public Round sendDue(String id) {
        Webhook webhook = webhooks.byId(id).orElse(null);
        if (webhook == null) {
            // An event can add a delivery while its webhook is being deleted.
            webhooks.delete(id);
            return new Round(List.of(), List.of(), null);
        }
        Map<String, CompletableFuture<Delivery.Outcome>> attempts = new LinkedHashMap<>();
        for (Delivery delivery : deliveries.next(id, PER_ROUND)) {
            if (timeUntil(delivery).isZero()) {
                attempts.put(delivery.id(), CompletableFuture.supplyAsync(() -> attempt(webhook, delivery), threads));
            }
        }
        List<String> delivered = new ArrayList<>();
        List<String> undelivered = new ArrayList<>();
        attempts.forEach(
                (delivery, outcome) -> (outcome.join().error() == null ? delivered : undelivered).add(delivery));
        if (attempts.values().stream()
                .anyMatch(outcome -> Objects.equals(outcome.join().responseStatus(), WebhookSender.GONE))) {
            webhooks.disable(webhook);
        }
        return new Round(delivered, undelivered, nextIn(id));
    }

    private Delivery.Outcome attempt(Webhook webhook, Delivery delivery) {
        Delivery.Outcome outcome = sender.send(webhook, delivery);
        deliveries.record(webhook.id(), delivery, outcome);
        return outcome;
    }

    private @Nullable Duration nextIn(String webhook) {
        return deliveries.next(webhook, 1).stream()
                .findFirst()
                .map(DeliveryRounds::timeUntil)
                .orElse(null);
    }

    private static Duration timeUntil(Delivery delivery) {
        return Duration.ofMillis(
                Math.max(0, delivery.dueAt().toEpochMilli() - Instant.now().toEpochMilli()));
    }

    @Override
    public void close() {
        threads.shutdownNow();
    }
}
