package dev.pawl.activities.webhook;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pawl.domain.webhook.AddressRule;
import dev.pawl.domain.webhook.WebhookEvent;
import dev.pawl.store.webhook.Delivery;
import dev.pawl.store.webhook.Webhook;
import java.io.IOException;
import java.net.InetAddress;
import java.time.Duration;
import java.time.Instant;
import java.util.Base64;
import java.util.List;
import mockwebserver3.MockResponse;
import mockwebserver3.MockWebServer;
import mockwebserver3.SocketEffect;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Every URL here names the test's own receiver. */
class WebhookSenderTest {
    private static final AddressRule LOOPBACK = new AddressRule(List.of("127.0.0.1"));

    private final MockWebServer receiver = new MockWebServer();
    private final WebhookSender sender = new WebhookSender(LOOPBACK, Duration.ofSeconds(15));

    @BeforeEach
    void listen() throws IOException {
        receiver.start(InetAddress.getByName("127.0.0.1"), 0);
    }

    @AfterEach
    void close() {
        receiver.close();
    }

    private Delivery.Outcome send(WebhookSender through, String host, int attemptsBefore) {
        Instant now = Instant.now();
        Webhook webhook = new Webhook(
                "wh_1",
                "default",
                new Webhook.Settings("http://" + host + ":" + receiver.getPort() + "/", List.of(), "", true),
                new Webhook.Secrets("whsec_" + Base64.getEncoder().encodeToString(new byte[32]), null, now),
                now);
        return through.send(
                webhook,
                new Delivery(
                        "msg_1",
                        WebhookEvent.WEBHOOK_TEST,
                        "{}",
                        Delivery.Status.PENDING,
                        attemptsBefore,
                        null,
                        null,
                        now,
                        null,
                        now));
    }

    @ParameterizedTest
    @ValueSource(strings = {"127.0.0.1", "localhost", "[::ffff:127.0.0.1]"})
    void aPrivateAddressIsNotDialledUnlessItIsAllowed(String host) {
        receiver.enqueue(new MockResponse.Builder().build());

        assertThat(send(new WebhookSender(new AddressRule(List.of()), Duration.ofSeconds(15)), host, 0)
                        .error())
                .contains("private address");
        assertThat(receiver.getRequestCount()).isZero();
        assertThat(send(sender, host, 0).status()).isEqualTo(Delivery.Status.DELIVERED);
    }

    @Test
    void aRedirectIsAFailure() {
        receiver.enqueue(new MockResponse.Builder()
                .code(307)
                .addHeader("Location", "/elsewhere")
                .build());

        assertThat(send(sender, "127.0.0.1", 0).error()).contains("307", "not followed");
        assertThat(receiver.getRequestCount()).isEqualTo(1);
    }

    @Test
    void aSilentReceiverIsGivenUpOn() {
        receiver.enqueue(new MockResponse.Builder()
                .onResponseStart(SocketEffect.Stall.INSTANCE)
                .build());

        Delivery.Outcome outcome = send(new WebhookSender(LOOPBACK, Duration.ofMillis(300)), "127.0.0.1", 0);
        assertThat(outcome.error()).contains("did not answer");
        assertThat(outcome.status()).isEqualTo(Delivery.Status.PENDING);
    }

    @Test
    void aReceiverCanAskForALongerWaitAndTheEleventhAttemptIsTheLast() {
        MockResponse busy = new MockResponse.Builder()
                .code(429)
                .addHeader("Retry-After", "600")
                .build();
        receiver.enqueue(busy);
        receiver.enqueue(busy);
        Instant start = Instant.now();

        assertThat(send(sender, "127.0.0.1", 0).retryAt())
                .isBetween(start.plusSeconds(600), Instant.now().plusSeconds(660));
        assertThat(send(sender, "127.0.0.1", 10).status()).isEqualTo(Delivery.Status.FAILED);
    }

    @Test
    void aRetryAfterThatNoIntegerHoldsIsStillAnAttempt() {
        receiver.enqueue(new MockResponse.Builder()
                .code(503)
                .addHeader("Retry-After", "9".repeat(30))
                .build());

        assertThat(send(sender, "127.0.0.1", 0).status()).isEqualTo(Delivery.Status.PENDING);
    }
}
