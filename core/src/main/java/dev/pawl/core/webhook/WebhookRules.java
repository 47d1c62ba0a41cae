package dev.pawl.core.webhook;

import com.google.common.net.InetAddresses;
import dev.pawl.domain.Limits;
import dev.pawl.domain.Refusal;
import dev.pawl.domain.webhook.AddressRule;
import dev.pawl.domain.webhook.WebhookEvent;
import dev.pawl.store.webhook.Webhook;
import jakarta.inject.Named;
import java.net.InetAddress;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import okhttp3.HttpUrl;

/** What a webhook may be set to. */
@Named
record WebhookRules(AddressRule addresses) {
    private static final int URL_CHARS = 2048;
    private static final int DESCRIPTION_CHARS = 256;

    Webhook.Settings create(WebhookRequest request) {
        if (request.url() == null) {
            throw invalid("url is missing.");
        }
        return change(new Webhook.Settings("", List.of(), "", true), request);
    }

    Webhook.Settings change(Webhook.Settings before, WebhookRequest request) {
        return new Webhook.Settings(
                request.url() == null ? before.url() : url(request.url()),
                request.events() == null
                        ? before.events()
                        : request.events().stream()
                                .distinct()
                                .map(WebhookRules::event)
                                .toList(),
                request.description() == null ? before.description() : description(request.description()),
                Objects.requireNonNullElse(request.enabled(), before.enabled()));
    }

    private String url(String given) {
        Limits.check(given.length(), URL_CHARS, "The length of url");
        HttpUrl url = HttpUrl.parse(given);
        if (url == null) {
            throw invalid("url must be an https or http URL, such as https://example.com/hooks.");
        }
        if (!url.username().isEmpty() || !url.password().isEmpty()) {
            throw invalid("url must have no user or password. Verify the signature instead.");
        }
        if (isPlainlyRefused(url.host())) {
            throw invalid("url has a private address. An operator can allow it in " + AddressRule.PROPERTY + ".");
        }
        return url.toString();
    }

    /** This only saves the caller a failed delivery. The worker checks the address of each connection. */
    private boolean isPlainlyRefused(String host) {
        if (host.equals("localhost") || host.endsWith(".localhost")) {
            return !addresses.allows(InetAddress.getLoopbackAddress());
        }
        return InetAddresses.isInetAddress(host) && !addresses.allows(InetAddresses.forString(host));
    }

    private static WebhookEvent event(String type) {
        List<WebhookEvent> all = Arrays.asList(WebhookEvent.values());
        return all.stream()
                .filter(event -> event.type().equals(type))
                .findFirst()
                .orElseThrow(() -> invalid("Each of events must be one of "
                        + all.stream().map(WebhookEvent::type).toList() + "."));
    }

    private static String description(String given) {
        Limits.check(given.length(), DESCRIPTION_CHARS, "The length of description");
        if (given.indexOf('\0') >= 0) {
            throw invalid("description must have no NUL character.");
        }
        return given;
    }

    private static Refusal invalid(String message) {
        return new Refusal(Refusal.Code.INVALID_WEBHOOK, message);
    }
}
