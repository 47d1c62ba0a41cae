package dev.pawl.dev.template;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** The part of E2B's API that builds templates, on loopback. It builds nothing, and keeps what it was sent. */
final class TemplateService implements AutoCloseable {
    static final String KEY = "e2b_0123";

    record Received(String line, String key, String signature, byte[] body) {
        JsonNode json() {
            return JsonMapper.shared().readTree(body);
        }
    }

    final List<Received> requests = new CopyOnWriteArrayList<>();
    /** The fields with which the build's status ends. */
    volatile String ending = "'status':'ready'";

    private final HttpServer server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    private boolean hasStumbled;

    TemplateService() throws IOException {
        server.createContext("/", this::answer);
        server.start();
    }

    String url() {
        return "http://127.0.0.1:" + server.getAddress().getPort();
    }

    Received request(String start) {
        return requests.stream()
                .filter(request -> request.line().startsWith(start))
                .findFirst()
                .orElseThrow();
    }

    private void answer(HttpExchange exchange) throws IOException {
        String line = exchange.getRequestMethod() + " " + exchange.getRequestURI();
        String key = exchange.getRequestHeaders().getFirst("X-API-Key");
        requests.add(new Received(
                line,
                key,
                exchange.getRequestHeaders().getFirst("X-Signature"),
                exchange.getRequestBody().readAllBytes()));
        if (line.equals("PUT /bucket?signed")) {
            reply(exchange, 200, "{}");
        } else if (!KEY.equals(key)) {
            reply(exchange, 401, "{'code':401,'message':'Invalid API key'}");
        } else if (line.equals("POST /v3/templates")) {
            reply(exchange, 202, "{'templateID':'t1','buildID':'b1'}");
        } else if (line.matches("GET /templates/t1/files/[0-9a-f]{64}")) {
            reply(exchange, 201, "{'present':false,'url':'" + url() + "/bucket?signed','headers':{'X-Signature':'s'}}");
        } else if (line.equals("POST /v2/templates/t1/builds/b1")) {
            reply(exchange, 202, "{}");
        } else if (line.startsWith("GET /templates/t1/builds/b1/status?logsOffset=")) {
            status(exchange, Integer.parseInt(line.split("[=&]", -1)[1]));
        } else {
            reply(exchange, 404, "{'code':404,'message':'not found'}");
        }
    }

    /** It fails once, and the build ends before its log has been read. */
    private void status(HttpExchange exchange, int offset) throws IOException {
        if (offset == 1 && !hasStumbled) {
            hasStumbled = true;
            reply(exchange, 503, "{'code':503,'message':'busy'}");
            return;
        }
        String entries = offset < 3 ? "{'message':'line " + offset + "'}" : "";
        reply(exchange, 200, "{" + (offset == 0 ? "'status':'building'" : ending) + ",'logEntries':[" + entries + "]}");
    }

    private static void reply(HttpExchange exchange, int status, String json) throws IOException {
        try (exchange) {
            byte[] body = json.replace('\'', '"').getBytes(UTF_8);
            exchange.sendResponseHeaders(status, body.length);
            exchange.getResponseBody().write(body);
        }
    }

    @Override
    public void close() {
        server.stop(0);
    }
}
