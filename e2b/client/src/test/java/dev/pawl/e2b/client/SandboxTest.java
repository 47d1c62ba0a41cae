package dev.pawl.e2b.client;

import static dev.pawl.e2b.client.ScriptedE2b.LIMIT;
import static dev.pawl.e2b.client.ScriptedE2b.failure;
import static dev.pawl.e2b.client.ScriptedE2b.json;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pawl.e2b.client.E2bException.Kind;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import mockwebserver3.RecordedRequest;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

@Timeout(60)
class SandboxTest {
    @AutoClose
    private final ScriptedE2b e2b = new ScriptedE2b();

    private PortReply get(String path) {
        return e2b.sandbox.send(3000, e2b.sandbox.endpoint(3000).request(path).build(), LIMIT);
    }

    @Test
    void portTrafficCarriesItsHostAndOnlyTheTrafficToken() throws Exception {
        e2b.reply(json(302, "moved").addHeader("Location", "/next"));

        assertThat(get("//a%20b?c=d").status()).isEqualTo(302);

        RecordedRequest request = e2b.request();
        assertThat(request.getTarget()).isEqualTo("//a%20b?c=d");
        assertThat(request.getHeaders().toMultimap())
                .containsEntry("host", List.of("3000-abc1.sandboxes.test"))
                .containsEntry("e2b-traffic-access-token", List.of("traffic-secret"))
                .doesNotContainKeys("x-api-key", "x-access-token");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            502 | {'sandboxId':'abc1','message':'m','code':502}                     | SANDBOX_NOT_RUNNING
            502 | {'sandboxId':'abc1','message':'m','code':502,'port':3000}         | PORT_CLOSED
            403 | {'sandboxId':'abc1','message':'m','code':403}                     | DENIED
            409 | {'sandboxId':'abc1','message':'m','code':409}                     | CONFLICT
            429 | {'sandboxId':'abc1','message':'m','code':429}                     | CONCURRENCY_LIMIT
            429 | {'sandboxId':'abc1','message':'m','code':429,'connectionLimit':9} | RATE_LIMIT
            502 | Failed to route request to sandbox                                | UNAVAILABLE
            502 | <html><h1 class='error-title'>Sandbox Not Found</h1>              | SANDBOX_NOT_RUNNING
            502 | <html><h1 class='error-title'>Closed Port Error</h1>              | PORT_CLOSED
            """)
    void theProxysErrorsAreThrown(int status, String body, Kind kind) {
        e2b.reply(json(status, body));

        failure(kind, () -> get("/"));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "",
                "Bad gateway",
                "[1]",
                "{'message':'upstream','code':502}",
                "{'sandboxId':1,'message':{},'code':[]}",
                "<h1 class='error-title'>Oops</h1>"
            })
    void theAppsOwnErrorsAreReplies(String body) {
        e2b.reply(json(502, body));

        assertThat(get("/").text()).isEqualTo(body.replace('\'', '"'));
    }

    @Test
    void uploadsAnyNameInOneRequest(@TempDir Path folder) throws Exception {
        e2b.reply(json(200, "[{},{}]"));

        e2b.sandbox
                .files()
                .upload(Upload.of("/é \"+\n[%]", "one"), Upload.of("b", Files.writeString(folder.resolve("b"), "two")));

        assertThat(e2b.request().getBody().utf8())
                .containsSubsequence(
                        "filename*=UTF-8''%2F%C3%A9%20%22%2B%0A%5B%25%5D\r\n", "one", "filename*=UTF-8''b\r\n", "two");
    }

    @Test
    void aBadUploadWritesNothing(@TempDir Path folder) {
        failure(Kind.INVALID, () -> e2b.sandbox.files().upload(Upload.of("a", "1"), Upload.of("a", "2")));
        failure(Kind.INVALID, () -> Upload.of("a", folder.resolve("missing")));

        assertThat(e2b.server.getRequestCount()).isZero();
    }

    @Test
    void aFileThatTheServerSkipsIsAFailure() {
        e2b.reply(json(200, "[{}]"));

        assertThat(failure(Kind.INVALID, () -> e2b.sandbox.files().upload(Upload.of("a", "1"), Upload.of("b", "2"))))
                .hasMessageContaining("1 of 2");
    }

    @Test
    void aDownloadIsBounded() {
        e2b.reply(json(200, "1234"), json(200, "1234"), json(200, "12345"));

        assertThat(e2b.sandbox.files().download("a", 4)).hasSize(4);
        assertThat(e2b.sandbox.files().download("a", Long.MAX_VALUE)).hasSize(4);
        failure(Kind.INVALID, () -> e2b.sandbox.files().download("a", 4));
    }
}
