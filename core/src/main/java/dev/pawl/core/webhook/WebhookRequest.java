package dev.pawl.core.webhook;

import dev.pawl.domain.OneOf;
import dev.pawl.domain.webhook.WebhookEvent;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A new webhook, which needs a {@code url}, or a change to one, where a field that is left out keeps its value. */
public record WebhookRequest(
        @Nullable String url,
        @OneOf(WebhookEvent.class) @Nullable List<String> events,
        @Nullable String description,
        @Nullable Boolean enabled) {
    /** Leaves out the URL, which can hold a token. */
    @Override
    public String toString() {
        return "WebhookRequest";
    }
}
