package dev.pawl.activities.webhook;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.standardwebhooks.exceptions.EmptyWebhookSecretException;
import com.standardwebhooks.exceptions.WebhookSigningException;
import dev.pawl.domain.webhook.AddressRule;
import dev.pawl.store.webhook.Delivery;
import dev.pawl.store.webhook.Webhook;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.net.ConnectException;
import java.net.Proxy;
import java.net.UnknownHostException;
import java.time.Duration;
import java.time.Instant;
import java.util.StringJoiner;
import javax.net.ssl.SSLException;
import okhttp3.MediaType;
import okhttp3.OkHttpClient;
import okhttp3.Request;
import okhttp3.RequestBody;
import okhttp3.Response;

/** Makes one attempt at a delivery, as Standard Webhooks specifies. A reply's body is never read. */
final class WebhookSender {
    static final int GONE = 410;

    private static final MediaType JSON = MediaType.get("application/json");

    private final OkHttpClient http;
    private final Duration limit;

    WebhookSender(AddressRule rule, Duration limit) {
        this.limit = limit;
        http = new OkHttpClient.Builder()
                .socketFactory(new GuardedSockets(rule))
                .proxy(Proxy.NO_PROXY)
                .followRedirects(false)
                .callTimeout(limit)
                .readTimeout(limit)
                .build();
    }

    Delivery.Outcome send(Webhook webhook, Delivery delivery) {
        int attempts = delivery.attempts() + 1;
        Request request = signed(webhook, delivery);
        try (Response response = http.newCall(request).execute()) {
            int status = response.code();
            if (response.isSuccessful()) {
                return new Delivery.Outcome(status, null, null);
            }
            if (status == GONE) {
                return new Delivery.Outcome(status, "The receiver answered 410, so the webhook was disabled.", null);
            }
            return new Delivery.Outcome(
                    status,
                    "The receiver answered " + status + (response.isRedirect() ? ". Redirects are not followed." : "."),
                    Backoff.retryAt(Instant.now(), attempts, response.header("Retry-After")));
        } catch (IOException | RuntimeException e) {
            // Whatever a receiver sends, the attempt must count, or it would hold up the deliveries behind it.
            return new Delivery.Outcome(null, explain(e), Backoff.retryAt(Instant.now(), attempts, null));
        }
    }

    private static Request signed(Webhook webhook, Delivery delivery) {
        Instant now = Instant.now();
        StringJoiner signatures = new StringJoiner(" ");
        for (String secret : webhook.secrets().validAt(now)) {
            try {
                signatures.add(new com.standardwebhooks.Webhook(secret)
                        .sign(delivery.id(), now.getEpochSecond(), delivery.payload()));
            } catch (WebhookSigningException | EmptyWebhookSecretException e) {
                throw new IllegalStateException(e);
            }
        }
        return new Request.Builder()
                .url(webhook.settings().url())
                .header("User-Agent", "Pawl-Webhooks")
                .header("webhook-id", delivery.id())
                .header("webhook-timestamp", Long.toString(now.getEpochSecond()))
                .header("webhook-signature", signatures.toString())
                .post(RequestBody.create(delivery.payload().getBytes(UTF_8), JSON))
                .build();
    }

    /** In Pawl's own words, since an exception's would show the tenant what an internal name resolves to. */
    private String explain(Exception failure) {
        if (failure instanceof GuardedSockets.RefusedAddress) {
            return "The host has a private address. An operator can allow it in " + AddressRule.PROPERTY + ".";
        }
        if (failure instanceof UnknownHostException) {
            return "The host's name does not resolve.";
        }
        if (failure instanceof InterruptedIOException) {
            return "The receiver did not answer within " + limit.toSeconds() + " s.";
        }
        if (failure instanceof SSLException) {
            return "TLS failed. The certificate must be valid for the host, and from a trusted authority.";
        }
        return failure instanceof ConnectException
                ? "The connection was refused."
                : "The connection ended with no valid reply.";
    }
}
