package dev.pawl.e2b.client;

import static dev.pawl.e2b.client.ScriptedE2b.body;
import static dev.pawl.e2b.client.ScriptedE2b.failure;
import static dev.pawl.e2b.client.ScriptedE2b.json;
import static dev.pawl.e2b.client.ScriptedE2b.tree;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pawl.e2b.client.E2bException.Kind;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import mockwebserver3.RecordedRequest;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@Timeout(60)
class E2bClientTest {
    private static final String CREATED =
            "{'sandboxID':'abc1','domain':null,'envdAccessToken':'envd-secret','trafficAccessToken':'traffic-secret'}";
    private static final NewSandbox SPEC = NewSandbox.of("pawl", Duration.ofMillis(1500));
    private static final Duration MINUTE = Duration.ofMinutes(1);

    @AutoClose
    private final ScriptedE2b e2b = new ScriptedE2b();

    private static String info(String id, String state) {
        return "{'sandboxID':'%s','templateID':'t','state':'%s','startedAt':'2026-01-01T00:00:00Z','endAt':'2026-01-01T03:00:00.5+02:00'}"
                .formatted(id, state);
    }

    @Test
    void createsAPrivateSandboxWithAnExplicitTimeout() throws Exception {
        e2b.reply(json(201, CREATED));

        Sandbox sandbox =
                e2b.client.create(SPEC.withMetadata(Map.of("b", "2", "a", "1")).withIdempotencyKey("Any Key/1"));

        RecordedRequest request = e2b.request();
        assertThat(sandbox.ref()).isEqualTo(ScriptedE2b.REF);
        assertThat(request.getTarget()).isEqualTo("/v2/sandboxes");
        assertThat(request.getHeaders().get("X-API-Key")).isEqualTo(ScriptedE2b.KEY);
        assertThat(request.getHeaders().get("Idempotency-Key")).matches("[0-9a-f]{64}");
        assertThat(request.getBody().utf8())
                .isEqualTo(
                        tree("{'templateID':'pawl','timeout':2,'autoPause':false,'metadata':{'a':'1','b':'2'},'network':{'allowPublicTraffic':false}}")
                                .toString());
    }

    @ParameterizedTest
    @CsvSource({
        "400,validation error: method not allowed",
        "404,validation error: no matching operation was found",
        "405,''"
    })
    void anOlderDeploymentGetsSecureV1FromThenOn(int status, String message) throws Exception {
        e2b.reply(json(status, "{'message':'" + message + "'}"), json(201, CREATED), json(201, CREATED));

        e2b.client.create(SPEC);
        e2b.client.create(SPEC);

        List<RecordedRequest> requests = List.of(e2b.request(), e2b.request(), e2b.request());
        assertThat(requests)
                .extracting(RecordedRequest::getTarget)
                .containsExactly("/v2/sandboxes", "/sandboxes", "/sandboxes");
        assertThat(body(requests.get(2)).path("secure").asBoolean()).isTrue();
    }

    @Test
    void connectSaysWhetherItResumed() throws Exception {
        e2b.reply(json(404, "{'message':'no matching operation was found'}"), json(201, CREATED), json(200, CREATED));

        assertThat(e2b.client.connect("abc1", MINUTE).resumed()).isTrue();
        assertThat(e2b.client.connect("abc1", MINUTE).resumed()).isFalse();
        assertThat(e2b.request().getTarget()).isEqualTo("/v2/sandboxes/abc1/connect");
        assertThat(body(e2b.request())).isEqualTo(tree("{'timeout':60}"));
    }

    @ParameterizedTest
    @CsvSource({
        "400,bad,,INVALID,false",
        "401,bad key,,DENIED,false",
        "403,blocked,,DENIED,false",
        "404,no template,,NOT_FOUND,false",
        "409,wait,idempotency_in_progress,CONFLICT,true",
        "409,differs,idempotency_request_mismatch,CONFLICT,false",
        "422,lost,idempotency_outcome_unknown,CONFLICT,false",
        "429,Rate limit exceeded,,RATE_LIMIT,true",
        "429,the maximum number of concurrent sandboxes,,CONCURRENCY_LIMIT,true",
        "500,failed,sandbox_create_failed,UNAVAILABLE,true",
        "503,full,,UNAVAILABLE,true",
        "504,slow,,TIMEOUT,true",
        "507,full,,DISK_FULL,false",
        "307,moved,,INVALID,false"
    })
    void aRefusedCreateIsTypedAndSentOnce(int status, String message, String code, Kind kind, boolean retryable) {
        e2b.reply(json(status, "{'message':'%s','error_code':'%s'}".formatted(message, Objects.toString(code, "")))
                .addHeader("Retry-After", 0)
                .addHeader("Location", "/elsewhere"));

        E2bException failure = failure(kind, () -> e2b.client.create(SPEC));

        assertThat(failure.retryable()).isEqualTo(retryable);
        assertThat(failure.errorCode()).isEqualTo(Optional.ofNullable(code));
        assertThat(failure).hasMessageContaining(message);
        assertThat(e2b.server.getRequestCount()).isOne();
    }

    @Test
    void theServersAdviceOnRetriesIsKept() {
        e2b.reply(
                json(503, "{}").addHeader("Should-Retry", false),
                json(429, "{}").addHeader("Retry-After", 7));

        assertThat(failure(Kind.UNAVAILABLE, () -> e2b.client.create(SPEC)).retryable())
                .isFalse();
        assertThat(failure(Kind.RATE_LIMIT, () -> e2b.client.create(SPEC)).retryAfter())
                .contains(Duration.ofSeconds(7));
    }

    @Test
    void noErrorQuotesASecret() {
        e2b.reply(json(401, "{'message':'bad key " + ScriptedE2b.KEY + "'}"), json(201, CREATED.replace("}", "")));

        assertThat(failure(Kind.DENIED, () -> e2b.client.create(SPEC))).hasMessageNotContaining(ScriptedE2b.KEY);
        assertThat(failure(Kind.BROKEN_CONNECTION, () -> e2b.client.create(SPEC)))
                .hasMessageNotContaining("secret")
                .hasNoCause();
    }

    @Test
    void listsEveryPage() throws Exception {
        e2b.reply(
                json(200, "[" + info("a", "running") + "]").addHeader("X-Next-Token", "x+y="),
                json(200, "[" + info("b", "paused") + "]"));

        List<SandboxInfo> found =
                e2b.client.list(Map.of("k", "v", "app", "p.1"), SandboxState.RUNNING, SandboxState.PAUSED);

        assertThat(found).extracting(SandboxInfo::id).containsExactly("a", "b");
        assertThat(found.get(1).endAt()).isEqualTo("2026-01-01T01:00:00.5Z");
        e2b.request();
        assertThat(e2b.request().getUrl().query())
                .isEqualTo("metadata=app=p.1&k=v&state=running,paused&nextToken=x+y=");
    }

    @Test
    void aListingThatLoopsEnds() {
        e2b.reply(
                json(200, "[]").addHeader("X-Next-Token", "x"), json(200, "[]").addHeader("X-Next-Token", "x"));

        failure(Kind.UNAVAILABLE, e2b.client::listSnapshots);
    }

    @Test
    void inputThatE2bWouldMisreadIsNeverSent() {
        failure(Kind.INVALID, () -> e2b.client.list(Map.of("k", "a&b")));
        failure(Kind.INVALID, () -> e2b.client.setTimeout("abc1", Duration.ZERO));
        failure(Kind.INVALID, () -> e2b.client.kill(""));
        failure(Kind.INVALID, () -> e2b.client.deleteSnapshot(".."));

        assertThat(e2b.server.getRequestCount()).isZero();
    }

    @Test
    void whatIsAlreadyGoneIsNoFailure() throws Exception {
        e2b.reply(json(404, "{}"), json(404, "{}"), json(404, "{}"));

        assertThat(e2b.client.deleteSnapshot("team/name:default")).isFalse();
        assertThat(e2b.client.kill("abc1")).isFalse();
        assertThat(e2b.client.get("abc1")).isEmpty();
        assertThat(e2b.request().getTarget()).isEqualTo("/templates/team%2Fname:default");
    }

    @Test
    void aPauseConflictCountsOnlyIfTheSandboxIsPaused() {
        e2b.reply(
                json(409, "{}"),
                json(200, info("abc1", "paused")),
                json(409, "{}"),
                json(200, info("abc1", "running")));

        assertThat(e2b.client.pause("abc1")).isFalse();
        failure(Kind.CONFLICT, () -> e2b.client.pause("abc1"));
    }
}
