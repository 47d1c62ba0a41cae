package dev.pawl.e2b.local;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

class ControlPlaneTest extends SharedServer {
    @Test
    void badRequestsAreRefusedAndMakeNothing() {
        assertThat(new Api(server.url(), "e2b_wrong").tryCreate("").status()).isEqualTo(401);
        for (String body : List.of("", "{", "null", "[]", "{}", "{'templateID':'base','metadata':{'a':null}}")) {
            assertThat(api.call("POST", "/v2/sandboxes", body).status())
                    .as(body)
                    .isEqualTo(400);
        }
        assertThat(api.call("POST", "/v2/sandboxes", "{'templateID':'unknown'}").status())
                .isEqualTo(404);
        assertThat(api.tryCreate("'timeout':0").status()).isEqualTo(400);
        assertThat(api.tryCreate("'timeout':86401").text()).contains("cannot be greater than 24 hours");
        assertThat(api.get("/v2/sandboxes?limit=101").status()).isEqualTo(400);
        assertThat(api.get("/v2/sandboxes?nextToken=x").status()).isEqualTo(400);
        assertThat(server.sandboxIds()).isEmpty();
    }

    @Test
    void aPausedSandboxAnswersAsInE2b() {
        TestSandbox box = api.create("'network':{'allowPublicTraffic':false}");
        JsonNode connection = box.connect().json();

        assertThat(box.pause().status()).isEqualTo(204);
        assertThat(box.pause().status()).isEqualTo(409);
        assertThat(box.control("timeout", "{'timeout':5}").status()).isEqualTo(404);
        assertThat(box.control("snapshots", "{}").status()).isEqualTo(404);
        assertThat(box.download("x").status()).isEqualTo(502);
        assertThat(box.info().json().has("trafficAccessToken")).isFalse();
        assertThat(api.get("/v2/sandboxes?state=running").json()).isEmpty();

        Api.Answer resumed = box.connect();
        assertThat(resumed.status()).isEqualTo(201);
        assertThat(resumed.json()).isEqualTo(connection);
        assertThat(box.connect().status()).isEqualTo(200);
        assertThat(box.kill().status()).isEqualTo(204);
        assertThat(box.kill().status()).isEqualTo(404);
    }

    @Test
    void expiryKillsUnlessThereIsStateToComeBackAs() {
        TestSandbox plain = api.create("'timeout':1");
        TestSandbox pausing = api.create("'autoPause':true");
        TestSandbox oncePaused = api.create();
        String sleeper = pausing.runInBackground("sleep 60");
        oncePaused.pause();
        oncePaused.connect();
        pausing.control("timeout", "{'timeout':0}");
        oncePaused.control("timeout", "{'timeout':0}");

        await().untilAsserted(() -> assertThat(List.of(plain.state(), pausing.state(), oncePaused.state()))
                .containsExactly("gone", "paused", "paused"));
        pausing.connect();
        assertThat(pausing.run("cat /proc/" + sleeper + "/comm")).isEqualTo("sleep");
    }

    @Test
    void theLifetimeIsCappedSilentlyAndConnectNeverShortensIt() {
        server.script().limits(PlanLimits.DEFAULT.withMaxLifetime(Duration.ofHours(1)));
        TestSandbox box = api.create();

        assertThat(box.control("timeout", "{'timeout':99999}").status()).isEqualTo(204);
        box.connect();

        JsonNode info = box.info().json();
        assertThat(Duration.between(
                        Instant.parse(info.path("startedAt").asString()),
                        Instant.parse(info.path("endAt").asString())))
                .hasHours(1);
    }

    @Test
    void theTwoLimitsAnswerDifferentlyAndAPausedSandboxHoldsNoSlot() {
        server.script().limits(PlanLimits.DEFAULT.withCreatesPerSecond(0));
        Api.Answer rate = api.tryCreate("");
        assertThat(rate.status()).isEqualTo(429);
        assertThat(rate.headers().firstValue("Retry-After")).contains("1");

        server.script().limits(PlanLimits.DEFAULT.withConcurrentSandboxes(1));
        TestSandbox first = api.create();
        Api.Answer full = api.tryCreate("");
        assertThat(full.status()).isEqualTo(429);
        assertThat(full.text()).contains("maximum number of concurrent");
        assertThat(full.headers().firstValue("Retry-After")).isEmpty();

        first.pause();
        api.create();
        assertThat(first.connect().status()).isEqualTo(429);
        assertThat(first.state()).isEqualTo("paused");
    }

    @Test
    void idempotencyKeysAreIgnoredUntilSwitchedOn() {
        Function<String, Api.Answer> create = fields ->
                api.call("POST", "/v2/sandboxes", "{'templateID':'base'" + fields + "}", "Idempotency-Key", "abc");
        assertThat(create.apply("").text()).isNotEqualTo(create.apply("").text());

        server.script().idempotencyKeys(true);
        assertThat(create.apply("").text()).isEqualTo(create.apply("").text());
        assertThat(create.apply(",'timeout':9").text()).contains("idempotency_request_mismatch");
        assertThat(server.sandboxIds()).hasSize(3);
    }

    @Test
    void reusingASnapshotNameRepointsItAndSparesEarlierSandboxes() {
        TestSandbox source = api.create();
        source.run("echo one > file; mkdir doomed; touch doomed/x; echo secret > locked; chmod 0 locked");
        TestSandbox early = api.createFrom(source.snapshot("{'name':'layer'}"));
        TestSandbox middle = api.createFrom("layer");
        middle.run("echo two > file; rm -r doomed");

        assertThat(middle.snapshot("{'name':'layer'}")).isEqualTo("local/layer:default");

        assertThat(api.createFrom("layer").run("cat file; ls")).isEqualTo("two\nfile\nlocked");
        assertThat(early.run("cat file; ls doomed")).isEqualTo("one\nx");
        assertThat(api.get("/snapshots?name=layer").json()).hasSize(1);
    }

    @Test
    void autoResumeWakesOnTraffic() {
        TestSandbox box = api.create("'autoPause':true,'autoResume':{'enabled':true}");
        box.pause();

        assertThat(box.run("echo awake")).isEqualTo("awake");
    }
}
