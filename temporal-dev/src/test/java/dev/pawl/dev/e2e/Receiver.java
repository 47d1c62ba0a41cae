package dev.pawl.dev.e2e;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.standardwebhooks.Webhook;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.http.HttpHeaders;
import java.util.List;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import okhttp3.MediaType;
import okhttp3.Request;
import okhttp3.RequestBody;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** A server on loopback with a webhook that points to it. It answers a request only when the test says how. */
public final class Receiver implements AutoCloseable {
    public record Message(HttpHeaders headers, String body, Answer answer) {
        public interface Answer {
            void with(int status) throws IOException;
        }

        public String id() {
            return headers.firstValue("webhook-id").orElseThrow();
        }

        public JsonNode verifiedWith(String secret) throws Exception {
            new Webhook(secret).verify(body, headers);
            return JsonMapper.shared().readTree(body);
        }
    }

    private final BlockingQueue<Message> messages = new LinkedBlockingQueue<>();
    private final Stack stack;
    private final HttpServer server;
    public final String id;
    public final String secret;

    public Receiver(Stack stack, String... events) throws IOException {
        this.stack = stack;
        server = HttpServer.create(new InetSocketAddress("127.0.0.1", 0), 0);
        server.createContext(
                "/",
                exchange -> messages.add(new Message(
                        HttpHeaders.of(exchange.getRequestHeaders(), (name, value) -> true),
                        new String(exchange.getRequestBody().readAllBytes(), UTF_8),
                        status -> {
                            exchange.sendResponseHeaders(status, -1);
                            exchange.close();
                        })));
        server.start();
        String url = "http://127.0.0.1:" + server.getAddress().getPort() + "/t0ken";
        JsonNode created =
                send("POST", "", Map.of("url", url, "events", List.of(events))).json();
        id = created.at("/webhook/id").asString();
        secret = created.path("secret").asString();
    }

    public Message next() throws InterruptedException {
        Message message = messages.poll(App.PATIENCE.toSeconds(), TimeUnit.SECONDS);
        assertThat(message).as("a webhook").isNotNull();
        return message;
    }

    /** A call beneath the webhook's URL. */
    public JsonNode call(String method, String path) {
        return send(method, "/" + id + path, method.equals("POST") ? Map.of() : null)
                .json();
    }

    public JsonNode lastDelivery() {
        return call("GET", "/deliveries").at("/deliveries/0");
    }

    private Reply send(String method, String path, Object body) {
        RequestBody content = body == null
                ? null
                : RequestBody.create(JsonMapper.shared().writeValueAsBytes(body), MediaType.get("application/json"));
        return Reply.to(new Request.Builder()
                .url(stack.dev().info().apiUrl() + "/v1/webhooks" + path)
                .header("Authorization", "Bearer " + stack.dev().info().apiKey())
                .method(method, content));
    }

    @Override
    public void close() {
        send("DELETE", "/" + id, null);
        server.stop(0);
    }
}
