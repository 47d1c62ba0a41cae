package dev.pawl.e2b.local;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpHeaders;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import tools.jackson.databind.JsonNode;

/** A bare client, which shows the protocol as it is on the wire. */
record Api(String url, String key) {
    private static final HttpClient HTTP =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

    record Answer(int status, HttpHeaders headers, byte[] bytes) {
        String text() {
            return new String(bytes, UTF_8);
        }

        JsonNode json() {
            return Json.MAPPER.readTree(bytes);
        }

        List<JsonNode> frames() {
            List<JsonNode> frames = new ArrayList<>();
            for (ByteBuffer rest = ByteBuffer.wrap(bytes); rest.hasRemaining(); ) {
                rest.get();
                byte[] message = new byte[rest.getInt()];
                rest.get(message);
                frames.add(Json.MAPPER.readTree(message));
            }
            return frames;
        }
    }

    static Api of(LocalE2b server) {
        return new Api(server.url(), server.apiKey());
    }

    /** Single quotes in the body stand for double ones. */
    Answer call(String method, String path, String body, String... headers) {
        List<String> all = new ArrayList<>(List.of("X-API-Key", key));
        all.addAll(List.of(headers));
        return send(method, path, body.replace('\'', '"').getBytes(UTF_8), all);
    }

    Answer get(String path) {
        return call("GET", path, "");
    }

    Answer tryCreate(String fields) {
        return call("POST", "/v2/sandboxes", "{'templateID':'base'" + (fields.isEmpty() ? "" : "," + fields) + "}");
    }

    TestSandbox create() {
        return create("");
    }

    TestSandbox create(String fields) {
        return box(tryCreate(fields));
    }

    TestSandbox createFrom(String snapshot) {
        return box(call("POST", "/v2/sandboxes", "{'templateID':'" + snapshot + "'}"));
    }

    private TestSandbox box(Answer created) {
        assertThat(created.status()).as(created.text()).isEqualTo(201);
        return new TestSandbox(
                this,
                created.json().path("sandboxID").asString(),
                created.json().path("envdAccessToken").asString());
    }

    Answer send(String method, String path, byte[] body, List<String> headers) {
        HttpRequest request = HttpRequest.newBuilder(URI.create(url + path))
                .method(method, HttpRequest.BodyPublishers.ofByteArray(body))
                .headers(headers.toArray(String[]::new))
                .build();
        HttpResponse<byte[]> response = HTTP.sendAsync(request, HttpResponse.BodyHandlers.ofByteArray())
                .orTimeout(120, TimeUnit.SECONDS)
                .join();
        return new Answer(response.statusCode(), response.headers(), response.body());
    }
}
