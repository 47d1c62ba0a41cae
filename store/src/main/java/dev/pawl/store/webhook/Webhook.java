package dev.pawl.store.webhook;

import dev.pawl.domain.webhook.WebhookEvent;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** An endpoint that hears of a tenant's events. */
public record Webhook(String id, String tenant, Settings settings, Secrets secrets, Instant createdAt) {

    /** @param events empty for all of them */
    public record Settings(String url, List<WebhookEvent> events, String description, boolean enabled) {
        Settings disabled() {
            return new Settings(url, events, description, false);
        }

        /** Leaves out the URL, which can hold a token. */
        @Override
        public String toString() {
            return "Settings" + events;
        }
    }

    /** After a rotation the previous secret signs too, for as long as the receiver may need to change over. */
    public record Secrets(String current, @Nullable String previous, Instant previousUntil) {
        public List<String> validAt(Instant time) {
            return previous != null && time.isBefore(previousUntil) ? List.of(current, previous) : List.of(current);
        }

        @Override
        public String toString() {
            return "Secrets";
        }
    }
}
