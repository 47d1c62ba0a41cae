package dev.pawl.core.webhook;

import dev.pawl.core.ProjectLookup;
import dev.pawl.core.ProjectWatches;
import dev.pawl.core.WithdrawalLog;
import dev.pawl.domain.Refusal;
import dev.pawl.domain.webhook.WebhookEvent;
import dev.pawl.store.webhook.Deliveries;
import dev.pawl.store.webhook.Delivery;
import dev.pawl.store.webhook.Webhook;
import dev.pawl.store.webhook.WebhookPayload;
import dev.pawl.store.webhook.Webhooks;
import jakarta.inject.Named;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** A tenant's webhooks and their deliveries. */
@Named
public record WebhookService(Webhooks webhooks, Deliveries deliveries, ProjectWatches watches, WebhookRules rules) {
    /** A delivery, and whether the attempt that the caller asked for has been made. */
    public record Sent(DeliveryView delivery, boolean attempted) {}

    public WebhookView.WithSecret create(String tenant, WebhookRequest request) {
        return WebhookView.WithSecret.of(webhooks.create(tenant, rules.create(request)));
    }

    public WebhookView.Listing list(String tenant) {
        return new WebhookView.Listing(
                webhooks.list(tenant).stream().map(WebhookView::of).toList());
    }

    public WebhookView get(String tenant, String id) {
        return WebhookView.of(find(tenant, id));
    }

    public WebhookView change(String tenant, String id, WebhookRequest request) {
        return WebhookView.of(webhooks.change(tenant, id, before -> rules.change(before, request))
                .orElseThrow(WebhookService::noSuchWebhook));
    }

    public WebhookView.WithSecret rotate(String tenant, String id) {
        Webhook rotated = webhooks.rotate(tenant, id).orElseThrow(WebhookService::noSuchWebhook);
        WithdrawalLog.note(tenant, "the secret of the webhook " + id);
        return WebhookView.WithSecret.of(rotated);
    }

    public void delete(String tenant, String id) {
        webhooks.delete(find(tenant, id).id());
        WithdrawalLog.note(tenant, "the webhook " + id);
    }

    public DeliveryView.Page deliveries(String tenant, String id, @Nullable String before, int limit) {
        Webhook webhook = find(tenant, id);
        if (before != null && !before.matches("\\w+")) {
            throw Refusal.invalid("before must be the id of a delivery.");
        }
        ProjectLookup.Page<Delivery> page =
                ProjectLookup.page(limit, rows -> deliveries.before(webhook.id(), before, rows));
        return new DeliveryView.Page(
                page.rows().stream().map(DeliveryView::of).toList(),
                page.continuesAfter().map(Delivery::id).orElse(null));
    }

    public CompletableFuture<Sent> test(String tenant, String id, Duration wait) {
        String webhook = find(tenant, id).id();
        String delivery = deliveries.add(webhook, WebhookEvent.WEBHOOK_TEST, new WebhookPayload.TestData(webhook));
        return attempted(webhook, delivery, 0, wait);
    }

    public CompletableFuture<Sent> resend(String tenant, String id, String delivery, Duration wait) {
        String webhook = find(tenant, id).id();
        int attempts = delivery(webhook, delivery).attempts();
        deliveries.resend(webhook, delivery);
        return attempted(webhook, delivery, attempts, wait);
    }

    private CompletableFuture<Sent> attempted(String webhook, String id, int attemptsBefore, Duration wait) {
        return watches.until(
                webhook,
                wait,
                () -> {
                    Delivery now = delivery(webhook, id);
                    return new Sent(
                            DeliveryView.of(now),
                            now.attempts() > attemptsBefore || now.status() != Delivery.Status.PENDING);
                },
                Sent::attempted);
    }

    private Webhook find(String tenant, String id) {
        return webhooks.get(tenant, id).orElseThrow(WebhookService::noSuchWebhook);
    }

    private Delivery delivery(String webhook, String id) {
        return deliveries
                .get(webhook, id)
                .orElseThrow(() -> new Refusal(Refusal.Code.DELIVERY_NOT_FOUND, "The webhook has no such delivery."));
    }

    private static Refusal noSuchWebhook() {
        return new Refusal(Refusal.Code.WEBHOOK_NOT_FOUND, "There is no such webhook.");
    }
}
