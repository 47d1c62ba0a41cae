package dev.pawl.dev.upgrade;

import static dev.pawl.dev.e2e.App.assertStatus;
import static org.assertj.core.api.Assertions.assertThat;

import com.standardwebhooks.Webhook;
import dev.pawl.dev.e2e.Listener;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import tools.jackson.databind.JsonNode;

/** Today's code opens the databases that each release wrote. {@link Story} tells what is in them. */
class StoredDataTest {
    static List<Release> releases() {
        return Release.all();
    }

    @ParameterizedTest
    @MethodSource("releases")
    void allThatAReleaseStoredInSqliteIsStillThere(Release release) throws Exception {
        assertAllIsThere(release, Engine.SQLITE);
    }

    @ParameterizedTest
    @MethodSource("releases")
    @Tag("full")
    void allThatAReleaseStoredInPostgresIsStillThere(Release release) throws Exception {
        assertAllIsThere(release, Engine.POSTGRESQL);
    }

    private static void assertAllIsThere(Release release, Engine engine) throws Exception {
        Fixture fixture = Fixture.read(Fixture.folder(release, engine));
        try (Deployment deployment = new Deployment("stored-" + release + "-" + engine, engine);
                Listener proxy = new Listener(_ -> 200);
                Listener receiver = new Listener(_ -> 200)) {
            load(fixture, deployment.database);

            // With no worker, nothing moves on from where the release left it.
            Deployment.Api reader = deployment.startApi(Code.TODAY, Map.of("E2B_PROXY_URL", proxy.url()));
            reader.node().awaitReady();
            assertSameReplies(fixture, reader.caller());
            assertThat(Fixture.tokensSentToSandbox(reader.caller(), proxy))
                    .as("E2B's token, and the sidecar's")
                    .hasSizeGreaterThan(1)
                    .containsExactlyInAnyOrderElementsOf(fixture.secrets().sandboxTokens());
            // Before a worker sends the pending delivery to a port that is somebody else's by now.
            String webhook = "/webhooks/" + fixture.secrets().webhookId();
            reader.caller().submit("PATCH", webhook, Map.of("url", receiver.url()));
            reader.node().kill();

            deployment.startWorker(Code.TODAY);
            Deployment.Api api = deployment.startApi(Code.TODAY, Map.of());
            api.node().awaitReady();
            assertTheWebhookSigns(fixture, api.caller(), receiver);
            assertTheQueuedCommandRuns(api.caller());
            assertTheShopGetsItsSecrets(api.caller());
            assertStatus(api.caller().build("layered", Map.of()), "ready");
        }
    }

    private static void load(Fixture fixture, Sql database) {
        database.execute(fixture.dump());
        assertThat(database.tables()).contains("deployment", "projects");
        assertThat(database.unusedColumns())
                .as("columns that the fixture leaves empty")
                .isEmpty();
        // An upgrade keeps its Temporal. With another, the worker would take this for a restore and drop the work.
        database.execute("update deployment set namespace = ''");
    }

    /** The repeats of idempotent calls come first, so the lists also show that they stored nothing. */
    private static void assertSameReplies(Fixture fixture, Caller caller) {
        assertThat(fixture.exchanges())
                .isNotEmpty()
                .flatMap(recorded -> recorded.differences(Exchange.with(caller, recorded.call()))
                        .toList())
                .isEmpty();
    }

    private static void assertTheWebhookSigns(Fixture fixture, Caller caller, Listener receiver) throws Exception {
        caller.await("POST", "/webhooks/" + fixture.secrets().webhookId() + "/test", null);
        assertThat(receiver.heard).isNotEmpty();
        Listener.Heard delivery = receiver.heard.getFirst();
        for (String secret : fixture.secrets().webhookSecrets()) {
            new Webhook(secret).verify(delivery.body(), delivery.headers());
        }
    }

    private static void assertTheQueuedCommandRuns(Caller caller) {
        // The release's signal for it went to the release's Temporal. A further command sends one.
        assertStatus(caller.await("POST", "~shop/commands", Map.of("command", "true")), "completed");
        JsonNode queued = caller.get("~shop/commands/2");
        assertStatus(queued, "completed");
        assertThat(queued.path("stdout").asString()).isEqualTo("/tmp ***\n");
    }

    private static void assertTheShopGetsItsSecrets(Caller caller) {
        JsonNode shop = caller.get("~shop");
        JsonNode app = caller.visit(shop.path("previewUrl"), "/facts").json();
        assertThat(app.path("secret").asString()).isEqualTo(SampleApp.APP_SECRET);
        assertThat(shop.at("/settings/services")).hasSize(2).allSatisfy(service -> {
            JsonNode facts = caller.visit(service.path("url"), "/facts").json();
            assertThat(facts.path("secret").asString()).isEqualTo(SampleApp.SERVICE_SECRET);
            assertThat(facts.path("greeting").asString()).isEqualTo(SampleApp.GREETING);
        });
    }
}
