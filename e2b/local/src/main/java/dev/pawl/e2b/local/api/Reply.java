package dev.pawl.e2b.local.api;

import dev.pawl.e2b.local.Json;
import io.vertx.core.http.HttpServerResponse;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A control-plane answer. */
public record Reply(int status, @Nullable Object body, Map<String, String> headers) {
    static final Reply NO_CONTENT = new Reply(204, null);

    Reply(int status, @Nullable Object body) {
        this(status, body, Map.of());
    }

    void send(HttpServerResponse response) {
        response.setStatusCode(status).headers().addAll(headers);
        if (body == null) {
            response.end();
        } else {
            response.putHeader("Content-Type", "application/json; charset=utf-8")
                    .end(Json.MAPPER.writeValueAsString(body));
        }
    }
}
