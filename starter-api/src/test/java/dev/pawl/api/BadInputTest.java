package dev.pawl.api;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pawl.domain.Limits;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.net.Socket;
import java.net.http.HttpRequest.BodyPublishers;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class BadInputTest {
    private final Api api = Api.shared();
    private final String project = Api.newProject();
    private final String builds = project + "/builds";

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            {"files":[{"path":"a"}]}                                  | INVALID_CHANGE | files[0].content is missing
            {"files":[{"path":"a","content":null}]}                   | INVALID_CHANGE | files[0].content is missing
            {"files":[{"content":""}]}                                | INVALID_CHANGE | files[0].path is missing
            {"files":[{"path":"a","contents":"x"}]}                   | UNKNOWN_FIELD  | files[0].contents
            {"file":[]}                                               | UNKNOWN_FIELD  | file is not a field
            {"files":[],"files":[]}                                   | MALFORMED_JSON | Duplicate
            {"files":[                                                | MALFORMED_JSON | line 1
            {} {}                                                     | INVALID_FIELD  | one JSON object
            []                                                        | INVALID_FIELD  | The body must be one JSON object
            a=b                                                       | MALFORMED_JSON | not valid JSON
            {"files":{}}                                              | INVALID_FIELD  | files must be a list
            {"files":[null]}                                          | INVALID_FIELD  | files[0] must not be null
            {"delete":["a",null]}                                     | INVALID_FIELD  | delete[1] must not be null
            {"delete":[1]}                                            | INVALID_FIELD  | delete[0] must be a string
            {"files":[{"path":"a","content":5}]}                      | INVALID_FIELD  | files[0].content must be a string
            {"files":[{"path":"a","content":{}}]}                     | INVALID_FIELD  | files[0].content must be a string
            {"replace":"true"}                                        | INVALID_FIELD  | replace must be true or false
            {"replace":""}                                            | INVALID_FIELD  | replace must be true or false
            {"build":0}                                               | INVALID_FIELD  | build must be true or false
            {"baseVersion":1.5}                                       | INVALID_FIELD  | baseVersion must be a whole number
            {"baseVersion":99999999999}                               | INVALID_FIELD  | baseVersion
            {"base":"old"}                                            | INVALID_CHANGE | head or live
            {"files":[{"path":"a","content":"x\\ud800"}]}             | INVALID_FIELD  | lone surrogate
            {"files":[{"path":"a","content":"!","encoding":"base64"}]} | INVALID_CHANGE | not valid base64
            {"files":[{"path":"a","content":"","encoding":"hex"}]}    | INVALID_CHANGE | utf-8 or base64
            {"files":[{"path":"../a","content":""}]}                  | INVALID_PATH   | outside the project
            {}                                                        | INVALID_CHANGE | no files
            """)
    void aBadChangeIsNamedAndStoresNothing(String body, String code, String detail) {
        api.post(builds, body).isProblem(400, code, detail);
        assertThat(api.get(project).status()).isEqualTo(404);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            {"port":80}               | INVALID_SETTINGS | port
            {"port":"3000"}           | INVALID_FIELD    | port must be a whole number
            {"port":""}               | INVALID_FIELD    | port must be a whole number
            {"env":{"A":1}}           | INVALID_FIELD    | env.A must be a string
            {"env":{"A B":""}}        | INVALID_SETTINGS | A B
            {"env":{"\\ud800":""}}    | MALFORMED_JSON   | surrogate
            {"checkPaths":[null]}     | INVALID_FIELD    | checkPaths[0] must not be null
            {"pauseAfterSeconds":-1}  | INVALID_SETTINGS | pauseAfterSeconds
            {"prot":1}                | UNKNOWN_FIELD    | prot
            ``                        | MALFORMED_JSON   | missing
            """)
    void badSettingsAreNamedAndStoreNothing(String body, String code, String detail) {
        api.call("PATCH", project, body).isProblem(400, code, detail);
        assertThat(api.get(project).status()).isEqualTo(404);
    }

    @Test
    void theFrameworksErrorsAreProblemsToo() throws IOException {
        api.get("/v1/nothing").isProblem(404, "NOT_FOUND", "no such call");
        api.call("PUT", builds, "{}").isProblem(405, "METHOD_NOT_ALLOWED", "PUT");
        api.post(builds, "{}", "Content-Type", "text/plain")
                .isProblem(415, "UNSUPPORTED_MEDIA_TYPE", "application/json");
        api.post(builds, "x", "Content-Type", "multipart/form-data; boundary=x")
                .isProblem(415, "UNSUPPORTED_MEDIA_TYPE", "application/json");
        api.get("/v1/projects?limit=many").isProblem(400, "INVALID_PARAMETER", "limit");
        api.get("/v1/projects?limit=0").isProblem(400, "INVALID_PARAMETER", "limit");
        api.get("/v1/projects?after=%FF").isProblem(400, "INVALID_PARAMETER", "query");
        api.get("/v1/projects/a%20b").isProblem(400, "INVALID_NAME", "letters");
        api.post(project + ";2/builds", Api.files("a", "1")).isProblem(400, "INVALID_NAME", "letters");
        api.post(builds, Api.files("a", "1"), "Prefer", "wait=soon").isProblem(400, "INVALID_PARAMETER", "wait");
        try (Socket socket = api.rawGet(project + "/files/100%")) {
            assertThat(new String(socket.getInputStream().readAllBytes(), UTF_8))
                    .contains("400", "application/problem+json", "BAD_REQUEST", "Percent-encode");
        }
        assertThat(api.get(project).status()).isEqualTo(404);
    }

    @Test
    void bytesThatAreNotUtf8AreRefused() {
        byte[] latin1 = Api.files("a", "café au lait").getBytes(StandardCharsets.ISO_8859_1);
        api.start("POST", builds, BodyPublishers.ofByteArray(latin1)).join().isProblem(400, "MALFORMED_JSON", "UTF-8");
    }

    @Test
    void aBodyInUtf16AsPowerShellSavesItIsLikeACleanOne() {
        byte[] body = ("\uFEFF" + Api.files("a", "café") + "\r\n").getBytes(StandardCharsets.UTF_16LE);
        assertThat(api.start("POST", builds, BodyPublishers.ofByteArray(body))
                        .join()
                        .status())
                .isEqualTo(202);
        assertThat(api.get(project + "/files/a").text()).isEqualTo("café");
    }

    @Test
    void aBomAndCurlsDefaultsAreLikeACleanRequest() {
        String[] curl = {"Content-Type", "application/x-www-form-urlencoded", "Accept", "text/html"};
        assertThat(api.post(builds, "\uFEFF" + Api.files("a", "é&b=%+"), curl).status())
                .isEqualTo(202);
        assertThat(api.get(project + "/files/a").text()).isEqualTo("é&b=%+");
        assertThat(api.call("PATCH", project, "\uFEFF{\"port\":4000}", curl).at("/project/settings/port"))
                .isEqualTo("4000");
    }

    @Test
    void aBodyOverTheLimitIsRefusedWithALengthOrWithout() {
        byte[] body = new byte[(100 << 20) + 1];
        Arrays.fill(body, (byte) ' ');
        api.start("POST", builds, BodyPublishers.ofByteArray(body))
                .join()
                .isProblem(413, "CONTENT_TOO_LARGE", "100 MiB");
        byte[] start = "{\"files\":[".getBytes(UTF_8);
        System.arraycopy(start, 0, body, 0, start.length);
        api.start("POST", builds, BodyPublishers.ofInputStream(() -> new ByteArrayInputStream(body)))
                .join()
                .isProblem(413, "CONTENT_TOO_LARGE", "100 MiB");
        assertThat(api.get(project).status()).isEqualTo(404);
    }

    @Test
    void aFileOverTheLimitIsRefusedByName() {
        api.post(builds, Api.files("big.txt", "x".repeat(Limits.FILE_BYTES + 1)))
                .isProblem(413, "LIMIT_EXCEEDED", "big.txt");
    }
}
