package dev.pawl.api;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.pawl.domain.Hashes;
import dev.pawl.store.project.Event;
import dev.pawl.store.tenant.Tenants;
import java.net.URI;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class KeysTest {
    private static final String[] OPERATOR = Api.as(Api.OPERATOR_KEY);

    private final Api api = Api.shared();
    private final String project = Api.newProject();

    @Test
    void theOperatorMakesATenantWhichThenManagesItsOwnKeys() {
        String tenant = Hashes.randomToken();
        Api.Reply first = api.post("/v1/keys", "{\"tenant\": \"" + tenant + "\", \"label\": \"café\"}", OPERATOR);
        String[] own = Api.as(first.at("/key"));
        String firstPath = "/v1/keys/" + first.at("/id");
        assertThat(first.at("/key")).startsWith("pawl_" + first.at("/id") + "_");

        api.call("DELETE", firstPath, "", own).isProblem(409, "CONFLICT", "last key");
        String[] second = Api.as(api.post("/v1/keys", "", own).at("/key"));
        assertThat(api.call("DELETE", firstPath, "", second).status()).isEqualTo(204);

        api.get("/v1/projects", own).isProblem(401, "UNAUTHORIZED", "API key");
        Api.Reply listed = api.get("/v1/keys", second);
        assertThat(listed.json().findValuesAsString("tenant")).containsExactly(tenant, tenant);
        assertThat(listed.text()).contains("café").doesNotContain("pawl_");
        String next = api.get("/v1/keys?limit=1", second).at("/next");
        assertThat(api.get("/v1/keys?after=" + next, second).at("/keys/0/id")).isEqualTo(listed.at("/keys/1/id"));
        assertThat(api.get("/v1/keys?limit=1000", OPERATOR).text()).contains(tenant, Tenants.DEFAULT);
    }

    @Test
    void refusesWhatTheCallerMayNotDoOrCannotMean() {
        api.post("/v1/keys", "{\"tenant\": \"another\"}").isProblem(403, "FORBIDDEN", "operator");
        api.get("/v1/keys?tenant=another").isProblem(403, "FORBIDDEN", "operator");
        api.call("PUT", "/v1/tenants/default/limits", "{}").isProblem(403, "FORBIDDEN", "operator");
        api.post("/v1/keys", "{}", OPERATOR).isProblem(403, "FORBIDDEN", "Name a tenant");
        api.post("/v1/keys", "{\"tenant\": \"a b\"}", OPERATOR).isProblem(400, "INVALID_NAME", "letters");
        api.post("/v1/keys", "{\"label\": \"a\\nb\"}").isProblem(400, "INVALID_PARAMETER", "one line");
        api.call("PUT", "/v1/tenants/nobody/limits", "{}", OPERATOR).isProblem(404, "NOT_FOUND", "no tenant");
        api.call("PUT", "/v1/tenants/default/limits", "{\"projects\": -1}", OPERATOR)
                .isProblem(400, "INVALID_PARAMETER", "0 or more");
        api.post(project + "/tokens", "").isProblem(404, "PROJECT_NOT_FOUND", "no project");
        api.post(project + "/tokens", "{\"ttlSeconds\": 3601}").isProblem(400, "INVALID_PARAMETER", "3600");
    }

    @Test
    void aRevocationEndsStreamsWaitsAndTokensOnAnotherNodeAndOutlivesARestart(@TempDir Path folder) throws Exception {
        try (Api node = new Api(folder, Api.KEY);
                Api other = new Api(folder, "", "pawl.admin-key=" + Api.OPERATOR_KEY)) {
            CompletableFuture<Api.Reply> waiting = node.waitFor("POST", project + "/builds", Api.files("a", "1"));
            Awaitility.await().until(() -> node.get(project).status() == 200);
            String eventsUrl = node.post(project + "/tokens", "").at("/eventsUrl");
            Stream<String> byKey = Api.HTTP
                    .send(node.request(project + "/events").build(), BodyHandlers.ofLines())
                    .body();
            Stream<String> byToken = fromAPage(node, eventsUrl).body();

            other.call("DELETE", "/v1/keys/" + node.get("/v1/keys").at("/keys/0/id"), "", OPERATOR);

            assertThat(node.get(project).status()).isEqualTo(401);
            assertThat(fromAPage(node, eventsUrl).statusCode()).isEqualTo(401);
            assertThat(byKey.toList()).startsWith(": keep-alive");
            assertThat(byToken.toList()).startsWith(": keep-alive");
            node.workflow(project).pass(1);
            waiting.join().isProblem(401, "UNAUTHORIZED", "revoked");
        }
        assertThatThrownBy(() -> new Api(folder, Api.KEY)).hasStackTraceContaining("all are revoked");
        assertThat(new String(Files.readAllBytes(folder.resolve("pawl.db")), "ISO-8859-1"))
                .contains(Hashes.sha256(Api.KEY))
                .doesNotContain(Api.KEY, Api.OPERATOR_KEY);
    }

    @Test
    void aConfiguredKeyAndItsTokensHoldOnlyOnANodeThatIsConfiguredWithIt(@TempDir Path folder) throws Exception {
        String[] changed = Api.as("the-next-key");
        try (Api old = new Api(folder, Api.KEY);
                Api next = new Api(folder, "the-next-key")) {
            old.post(project + "/builds", Api.files("a", "1"));
            String eventsUrl = old.post(project + "/tokens", "").at("/eventsUrl");

            assertThat(old.get(project).status()).isEqualTo(200);
            assertThat(next.get(project, changed).status()).isEqualTo(200);
            assertThat(next.get(project).status()).isEqualTo(401);
            assertThat(fromAPage(next, eventsUrl).statusCode()).isEqualTo(401);

            String id = next.store()
                    .tenants()
                    .authenticate("the-next-key")
                    .orElseThrow()
                    .id();
            next.call("DELETE", "/v1/keys/" + id, "", changed).isProblem(409, "CONFLICT", "last key");
            old.post("/v1/keys", "{\"label\": \"configured\"}").isProblem(400, "INVALID_PARAMETER", "pawl.api-key");
        }
        assertThatThrownBy(() -> new Api(folder, "")).hasStackTraceContaining("There is no API key");
    }

    @Test
    void aPageOfAnotherOriginReadsEventsWithATokenUntilItExpires() throws Exception {
        api.post(project + "/builds", Api.files("a", "1"));
        String id = api.workflow(project).project().id();
        api.store().events().log(id, 1, Event.LogSource.INSTALL, List.of("added"));
        String eventsUrl = api.post(project + "/tokens", "{\"ttlSeconds\": 2}").at("/eventsUrl");

        HttpResponse<Stream<String>> stream = fromAPage(api, eventsUrl + "&after=0");

        assertThat(stream.headers().firstValue("Access-Control-Allow-Origin")).contains("*");
        assertThat(stream.body()).anyMatch(line -> line.contains("added"));
        HttpResponse<Stream<String>> late = fromAPage(api, eventsUrl);
        assertThat(late.statusCode()).isEqualTo(401);
        assertThat(late.headers().firstValue("Access-Control-Allow-Origin")).contains("*");
    }

    @Test
    void aTokenOpensOneProjectAndNotTheNextOfItsName() throws Exception {
        String sibling = Api.newProject();
        Stream.of(project, sibling).forEach(each -> api.post(each + "/builds", Api.files("a", "1")));
        String token = api.post(project + "/tokens", "").at("/token");

        assertThat(fromAPage(api, sibling + "/events?token=" + token).statusCode())
                .isEqualTo(403);
        for (String wrong : List.of(Api.KEY, "", "pawltoken_", "pawltoken_*", token.substring(0, 60))) {
            assertThat(fromAPage(api, project + "/events?token=" + wrong).statusCode())
                    .as(wrong)
                    .isEqualTo(401);
        }
        api.call("DELETE", project, "");
        api.post(project + "/builds", Api.files("a", "1"));
        assertThat(fromAPage(api, project + "/events?token=" + token).statusCode())
                .isEqualTo(403);
    }

    @Test
    void onlyTheStreamsAnswerAnotherOrigin() {
        String[] preflight = {
            "Origin", "https://shop.test",
            "Access-Control-Request-Method", "GET",
            "Access-Control-Request-Headers", "last-event-id",
            "Authorization", ""
        };
        assertThat(api.call("OPTIONS", project + "/events", "", preflight).header("Access-Control-Allow-Origin"))
                .isEqualTo("*");
        assertThat(api.call("OPTIONS", project + "/files/events", "", preflight).header("Access-Control-Allow-Origin"))
                .isNull();
    }

    private static HttpResponse<Stream<String>> fromAPage(Api node, String path) throws Exception {
        return Api.HTTP.send(
                HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + node.port() + path))
                        .header("Origin", "https://shop.test")
                        .timeout(Duration.ofSeconds(20))
                        .build(),
                BodyHandlers.ofLines());
    }
}
