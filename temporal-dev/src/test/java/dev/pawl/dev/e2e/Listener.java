package dev.pawl.dev.e2e;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.http.HttpHeaders;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.ToIntFunction;

/** A server on loopback that keeps each request, and answers with an empty object. */
public final class Listener implements AutoCloseable {
    public record Heard(HttpHeaders headers, String body) {}

    public final List<Heard> heard = new CopyOnWriteArrayList<>();
    private final HttpServer server;

    public Listener(ToIntFunction<Heard> status) throws IOException {
        server = HttpServer.create(new InetSocketAddress("127.0.0.1", 0), 0);
        server.createContext("/", exchange -> {
            try (exchange) {
                Heard request = new Heard(
                        HttpHeaders.of(exchange.getRequestHeaders(), (_, _) -> true),
                        new String(exchange.getRequestBody().readAllBytes(), UTF_8));
                heard.add(request);
                exchange.sendResponseHeaders(status.applyAsInt(request), 0);
                exchange.getResponseBody().write("{}".getBytes(UTF_8));
            }
        });
        server.start();
    }

    public String url() {
        return "http://127.0.0.1:" + server.getAddress().getPort();
    }

    @Override
    public void close() {
        server.stop(0);
    }
}
