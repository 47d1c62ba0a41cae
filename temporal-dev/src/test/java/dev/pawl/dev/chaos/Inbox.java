package dev.pawl.dev.chaos;

import com.sun.net.httpserver.HttpServer;
import dev.pawl.dev.e2e.Reply;
import java.io.IOException;
import java.net.InetSocketAddress;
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
    private final HttpServer server = HttpServer.create(new InetSocketAddress("127.0.0.1", 0), 0);

    Inbox(Cluster cluster) throws IOException {
        server.createContext("/", exchange -> {
            String id = exchange.getRequestHeaders().getFirst("webhook-id");
            JsonNode message = JsonMapper.shared().readTree(exchange.getRequestBody());
            boolean isRefused = tried.add(id) && id.hashCode() % 10 == 0;
            if (!isRefused) {
                messages.put(id, message);
            }
            exchange.sendResponseHeaders(isRefused ? 500 : 204, -1);
            exchange.close();
        });
        server.start();
        String body = "{\"url\": \"http://127.0.0.1:%d/\"}"
                .formatted(server.getAddress().getPort());
        Reply.to(new Request.Builder()
                        .url("http://127.0.0.1:" + cluster.apis.getFirst().port() + "/v1/webhooks")
                        .header("Authorization", "Bearer " + cluster.apiKey)
                        .post(RequestBody.create(body, MediaType.get("application/json"))))
                .json();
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
        server.stop(0);
    }
}
