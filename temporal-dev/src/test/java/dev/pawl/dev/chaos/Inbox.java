package dev.pawl.dev.chaos;

import dev.pawl.dev.e2e.Listener;
import dev.pawl.dev.e2e.Reply;
import java.io.IOException;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import okhttp3.MediaType;
import okhttp3.Request;
import okhttp3.RequestBody;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** The cluster's webhook. It refuses the first attempt at one delivery in ten. */
final class Inbox implements AutoCloseable {
    /** By the delivery's id. */
    final Map<String, JsonNode> messages = new ConcurrentHashMap<>();

    private final Set<String> tried = ConcurrentHashMap.newKeySet();
    private final Listener listener = new Listener(this::answer);

    Inbox(Cluster cluster) throws IOException {
        String body = "{\"url\": \"%s/\"}".formatted(listener.url());
        Reply.to(new Request.Builder()
                        .url("http://127.0.0.1:" + cluster.apis.getFirst().port() + "/v1/webhooks")
                        .header("Authorization", "Bearer " + cluster.apiKey)
                        .post(RequestBody.create(body, MediaType.get("application/json"))))
                .json();
    }

    private int answer(Listener.Heard request) {
        String id = request.headers().firstValue("webhook-id").orElseThrow();
        if (tried.add(id) && id.hashCode() % 10 == 0) {
            return 500;
        }
        messages.put(id, JsonMapper.shared().readTree(request.body()));
        return 200;
    }

    /** Each as "project version status". */
    Set<String> verdicts() {
        return messages.values().stream()
                .filter(message -> message.path("type").asString().startsWith("build."))
                .map(message -> message.path("data"))
                .map(data -> data.path("project").asString() + " " + data.path("version") + " "
                        + data.path("status").asString())
                .collect(Collectors.toSet());
    }

    @Override
    public void close() {
        listener.close();
    }
}
