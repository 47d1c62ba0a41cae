package dev.pawl.dev.e2e;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.UncheckedIOException;
import okhttp3.Headers;
import okhttp3.Request;
import okhttp3.Response;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** An HTTP reply, read whole. */
public record Reply(int status, Headers headers, byte[] body) {

    public static Reply to(Request.Builder request) {
        try (Response response = Stack.HTTP.newCall(request.build()).execute()) {
            return new Reply(
                    response.code(), response.headers(), response.body().bytes());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public String text() {
        return new String(body, UTF_8);
    }

    public JsonNode json() {
        assertThat(status).as(this::text).isBetween(200, 299);
        return JsonMapper.shared().readTree(body);
    }
}
