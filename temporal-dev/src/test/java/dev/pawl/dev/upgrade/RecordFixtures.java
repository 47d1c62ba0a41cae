package dev.pawl.dev.upgrade;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pawl.dev.chaos.Node;
import dev.pawl.dev.e2e.Listener;
import java.io.IOException;
import java.net.InetAddress;
import java.nio.file.Files;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import tools.jackson.databind.JsonNode;

/**
 * Has each {@link Release} that lacks its fixtures write them. It never replaces one. With Debian's libfaketime:
 *
 * <pre>bin/test -Dquick -pl temporal-dev -am -Dtest=RecordFixtures</pre>
 */
class RecordFixtures {
    /** A token lasts an hour at most, and a webhook's last secret a day. A node that is 100 years ahead makes both. */
    private static final Map<String, String> A_CENTURY_AHEAD = Map.of(
            "LD_PRELOAD", "/usr/$LIB/faketime/libfaketimeMT.so.1",
            "FAKETIME", "+100y",
            "FAKETIME_DONT_FAKE_MONOTONIC", "1",
            "FAKETIME_FORCE_MONOTONIC_FIX", "0");

    private static final Pattern BYTES = Pattern.compile("(?<=X'|'\\\\x)\\p{XDigit}+");

    @ParameterizedTest
    @EnumSource
    void record(Engine engine) throws IOException {
        for (Release release : Release.all()) {
            if (!Files.exists(Fixture.folder(release, engine))) {
                Code code = release.code();
                try (Deployment deployment = new Deployment("record-" + release + "-" + engine, engine);
                        Listener receiver = new Listener(heard -> heard.body().contains("build.failed") ? 500 : 200);
                        Listener proxy = new Listener(_ -> 200)) {
                    Fixture fixture = record(code, engine, deployment, receiver, proxy);
                    assertNothingOfThisMachine(fixture);
                    fixture.write(Fixture.folder(release, engine));
                }
            }
        }
    }

    private static Fixture record(Code code, Engine engine, Deployment deployment, Listener receiver, Listener proxy)
            throws IOException {
        Deployment.Api api = deployment.startApi(code, Map.of("E2B_PROXY_URL", proxy.url()));
        api.node().awaitReady();
        Node worker = deployment.startWorker(code);
        Deployment.Api ahead = deployment.startApi(code, A_CENTURY_AHEAD);
        Caller owner = api.caller();
        Story story = new Story(deployment, owner);
        Caller limited = owner.withKey(story.addKey("Limited"));
        Caller revoked = owner.withKey(story.addRevokedKey());
        JsonNode webhook = story.addWebhooks(receiver.url());
        String webhookId = webhook.at("/webhook/id").asString();
        story.configureTheShop();

        ahead.node().awaitReady();
        JsonNode token = ahead.caller().submit("POST", "~shop/tokens", null);
        assertThat(token.path("expiresAt").asString())
                .as("is libfaketime installed?")
                .startsWith("21");
        JsonNode rotated = ahead.caller().submit("POST", "/webhooks/" + webhookId + "/rotate", null);
        ahead.node().kill();

        worker.awaitReady();
        story.cleanUp();
        story.buildTheShop();
        story.workInTheShop();
        story.copyTheShop();
        story.failAtEverything();
        story.storeDrafts();
        story.beginALayer();
        story.waitAtALimit(limited);
        worker.kill();
        story.askForMore();
        assertThat(deployment.database.unusedColumns())
                .as("what the story has yet to fill")
                .isEmpty();
        String dump = engine.dump(deployment.database);

        Reading reading = new Reading(deployment.database);
        String countWork = "select count(*) from builds union all select count(*) from commands";
        List<String> work = deployment.database.column(countWork);
        story.repeatable.forEach(call -> reading.keep(owner, call));
        assertThat(deployment.database.column(countWork))
                .as("after the repeats")
                .isEqualTo(work);
        reading.keepRefusal(
                owner, owner.call("POST", "~shop/builds", Map.of()).withHeader("Idempotency-Key", "request-0"), 422);
        reading.keepRefusal(owner, revoked.call("GET", "/projects", null), 401);
        reading.keep(owner, owner.withKey(token.path("token").asString()).call("GET", "~shop/events?version=3", null));
        reading.tenant(owner, "default");
        reading.tenant(limited, "limited");

        List<String> webhookSecrets = List.of(
                webhook.path("secret").asString(), rotated.path("secret").asString());
        return new Fixture(
                dump,
                reading.exchanges,
                new Fixture.Secrets(webhookId, webhookSecrets, Fixture.tokensSentToSandbox(owner, proxy)));
    }

    private static void assertNothingOfThisMachine(Fixture fixture) throws IOException {
        assertThat(fixture.toString())
                .doesNotContainPattern(
                        "\\b" + Pattern.quote(InetAddress.getLocalHost().getHostName()) + "\\b");
        StringBuilder text = new StringBuilder(fixture.toString());
        BYTES.matcher(fixture.dump())
                .results()
                .forEach(hex -> text.append(new String(HexFormat.of().parseHex(hex.group()), ISO_8859_1)));
        assertThat(text)
                .doesNotContain(System.getProperty("pawl.root"), System.getProperty("user.home") + "/")
                .doesNotContainPattern("https?://(?!127\\.0\\.0\\.1|(\\S+\\.)?localhost)");
    }
}
