package dev.pawl.runtime;

import com.sun.net.httpserver.HttpExchange;
import dev.pawl.domain.WireNames;
import io.prometheus.metrics.exporter.httpserver.HTTPServer;
import io.prometheus.metrics.model.registry.PrometheusRegistry;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import tools.jackson.databind.json.JsonMapper;

/** Serves /metrics, /health/live and /health/ready, on a port and threads that no tenant or visitor shares. */
public final class ManagementServer implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(ManagementServer.class);

    private final Health health;
    private final HTTPServer server;

    ManagementServer(ManagementProperties properties, PrometheusRegistry metrics, Health health) {
        this.health = health;
        try {
            server = HTTPServer.builder()
                    .hostname(properties.address())
                    .port(properties.port())
                    .registry(metrics)
                    .defaultHandler(this::answer)
                    .buildAndStart();
        } catch (IOException e) {
            throw new IllegalStateException("Cannot serve health and metrics on " + properties.address() + ":"
                    + properties.port() + ": " + e.getMessage()
                    + ". Set pawl.management.port to another port, or to 0 for a free one.");
        }
        LOG.info("Health and metrics are on {}:{}", properties.address(), server.getPort());
    }

    public int port() {
        return server.getPort();
    }

    private void answer(HttpExchange exchange) throws IOException {
        try (exchange) {
            switch (exchange.getRequestURI().getPath()) {
                // A restart mends neither the database nor Temporal, so this asks only that the process answers.
                case "/health/live" -> send(exchange, 200, Map.of("status", "ok"));
                case "/health/ready" -> {
                    Health.Status status = health.status();
                    Map<String, Object> report =
                            new HashMap<>(Map.of("status", WireNames.name(status), "up", health.dependencies()));
                    health.fix().ifPresent(fix -> report.put("fix", fix));
                    send(exchange, status.httpStatus(), report);
                }
                default -> send(exchange, 404, Map.of("detail", "Try /metrics, /health/live or /health/ready."));
            }
        }
    }

    private static void send(HttpExchange exchange, int status, Map<String, ?> json) throws IOException {
        exchange.getResponseHeaders().set("Content-Type", "application/json");
        if (exchange.getRequestMethod().equals("HEAD")) {
            exchange.sendResponseHeaders(status, -1);
            return;
        }
        byte[] body = JsonMapper.shared().writeValueAsBytes(json);
        exchange.sendResponseHeaders(status, body.length);
        exchange.getResponseBody().write(body);
    }

    @Override
    public void close() {
        server.close();
    }
}
