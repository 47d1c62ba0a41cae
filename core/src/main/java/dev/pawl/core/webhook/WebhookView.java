package dev.pawl.core.webhook;

import dev.pawl.domain.OneOf;
import dev.pawl.domain.webhook.WebhookEvent;
import dev.pawl.store.webhook.Webhook;
import java.time.Instant;
import java.util.List;

/**
 * An endpoint that hears of a tenant's events.
 *
 * @param events empty for all of them
 */
public record WebhookView(
        String id,
        String url,
        @OneOf(WebhookEvent.class) List<String> events,
        String description,
        boolean enabled,
        Instant createdAt) {

    public record Listing(List<WebhookView> webhooks) {}

    /** A webhook with the secret that signs its deliveries, which is never shown again. */
    public record WithSecret(WebhookView webhook, String secret) {
        public static WithSecret of(Webhook webhook) {
            return new WithSecret(WebhookView.of(webhook), webhook.secrets().current());
        }

        @Override
        public String toString() {
            return webhook.toString();
        }
    }

    public static WebhookView of(Webhook webhook) {
        Webhook.Settings settings = webhook.settings();
        return new WebhookView(
                webhook.id(),
                settings.url(),
                settings.events().stream().map(WebhookEvent::type).toList(),
                settings.description(),
                settings.enabled(),
                webhook.createdAt());
    }

    /** Leaves out the URL, which can hold a token. */
    @Override
    public String toString() {
        return id;
    }
}
