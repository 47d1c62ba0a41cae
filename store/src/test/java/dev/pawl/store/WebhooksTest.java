package dev.pawl.store;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.pawl.domain.Refusal;
import dev.pawl.domain.build.BuildError;
import dev.pawl.domain.build.ErrorCode;
import dev.pawl.domain.webhook.WebhookEvent;
import dev.pawl.store.database.StoredJson;
import dev.pawl.store.project.Event;
import dev.pawl.store.upkeep.Leftovers;
import dev.pawl.store.webhook.Delivery;
import dev.pawl.store.webhook.Webhook;
import dev.pawl.store.webhook.WebhookPayload;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

class WebhooksTest extends OnEachEngine {
    private Webhook listen(WebhookEvent... events) {
        return store.webhooks()
                .create(tenant, new Webhook.Settings("https://receiver.test/t0ken", List.of(events), "", true));
    }

    private List<Delivery> deliveries(Webhook webhook) {
        return store.deliveries().before(webhook.id(), null, 100);
    }

    @Test
    void eachEndpointGetsTheEventsThatItAskedForAndOnlyItsTenants() {
        Webhook all = listen();
        Webhook broken = listen(WebhookEvent.BUILD_ROLLED_BACK);
        store.tenants().addKey(tenant + "x", "other-" + tenant);
        Webhook stranger = store.webhooks().create(tenant + "x", all.settings());

        pass(submit(write("a", "1")));
        store.builds().begin(id(), submit(write("a", "2")));
        store.builds()
                .fail(id(), 2, BuildError.of(ErrorCode.START_TIMEOUT).at("a", 3).withLog("a log line"));
        String id = id();
        store.projects().replaceUrls(id);
        store.projects().delete(id);
        store.events().notice(id, Event.Notice.SANDBOX_LOST, "after its end");

        assertThat(deliveries(all))
                .extracting(delivery -> delivery.event().type())
                .containsExactlyInAnyOrder(
                        "project.starting",
                        "project.running",
                        "build.ready",
                        "build.rolled_back",
                        "project.notice",
                        "project.deleted");
        assertThat(deliveries(stranger)).isEmpty();
        assertThat(deliveries(broken)).singleElement().satisfies(delivery -> {
            JsonNode data = StoredJson.MAPPER.readTree(delivery.payload()).path("data");
            assertThat(data.path("project").asString()).isEqualTo(NAME);
            assertThat(data.path("liveVersion").asInt()).isEqualTo(1);
            assertThat(data.at("/error/line").asInt()).isEqualTo(3);
            assertThat(delivery.payload()).doesNotContain("a log line");
        });
    }

    @Test
    void aDeliveryIsCommittedWithItsEventOrNotAtAll() {
        Webhook webhook = listen(WebhookEvent.BUILD_CANCELLED);
        int version = submit(write("a", "1"));

        assertThatThrownBy(() -> store.transactions().get(id(), () -> {
                    store.builds().cancel(id(), version);
                    throw new IllegalStateException("crash");
                }))
                .hasMessage("crash");
        assertThat(deliveries(webhook)).isEmpty();

        store.builds().cancel(id(), version);
        store.builds().cancel(id(), version);
        List<String> ids = store.deliveries().unsignalled(1000).get(webhook.id());
        assertThat(ids).hasSize(1);
        store.deliveries().markSignalled(webhook.id(), ids);
        assertThat(store.deliveries().unsignalled(1000)).doesNotContainKey(webhook.id());
    }

    @Test
    void anOverdueDeliveryIsSignalledAgainAndALateOutcomeIsIgnored() {
        Webhook webhook = listen();
        store.deliveries().add(webhook.id(), WebhookEvent.WEBHOOK_TEST, new WebhookPayload.TestData(webhook.id()));
        Delivery fresh = store.deliveries().next(webhook.id(), 1).get(0);

        Instant longAgo = Instant.now().minus(Duration.ofHours(1));
        store.deliveries().record(webhook.id(), fresh, new Delivery.Outcome(null, "down", longAgo));
        store.deliveries().record(webhook.id(), fresh, new Delivery.Outcome(500, "a stalled worker's", null));

        assertThat(deliveries(webhook)).extracting(Delivery::error).containsExactly("down");
        assertThat(store.deliveries().unsignalled(1000)).containsKey(webhook.id());

        store.leftovers().remove(Leftovers.Aged.DELIVERIES, longAgo, 1000);
        assertThat(deliveries(webhook)).hasSize(1);
        store.leftovers().remove(Leftovers.Aged.DELIVERIES, Instant.now().plusSeconds(1), 1000);
        assertThat(deliveries(webhook)).isEmpty();
    }

    @Test
    void aDisabledEndpointGetsNothingMore() {
        Webhook webhook = listen();
        int version = submit(write("a", "1"));
        store.webhooks().disable(webhook);
        pass(version);

        assertThat(deliveries(webhook)).extracting(Delivery::status).containsExactly(Delivery.Status.FAILED);
    }

    @Test
    void secretsAreEncryptedAndTheOldOneSignsForADay() {
        Webhook before = listen();
        Webhook.Secrets after =
                store.webhooks().rotate(tenant, before.id()).orElseThrow().secrets();

        assertThat(after.validAt(Instant.now()))
                .containsExactly(after.current(), before.secrets().current());
        assertThat(after.validAt(Instant.now().plus(Duration.ofHours(25)))).containsExactly(after.current());
        String row = store.database()
                .read(handle -> handle.select("select * from webhooks where id = ?", before.id())
                        .map((found, context) -> new String(found.getBytes("url"), ISO_8859_1)
                                + new String(found.getBytes("secrets"), ISO_8859_1))
                        .one());
        assertThat(row).doesNotContain("whsec_", "t0ken");
    }

    @Test
    void aTenantHasTenAtMost() {
        for (int i = 0; i < 10; i++) {
            listen();
        }
        assertRefused(Refusal.Code.LIMIT_EXCEEDED, this::listen);
    }
}
