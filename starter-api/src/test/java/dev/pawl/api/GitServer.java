package dev.pawl.api;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpsConfigurator;
import com.sun.net.httpserver.HttpsServer;
import java.io.IOException;
import java.io.OutputStream;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyStore;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Function;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import okhttp3.Credentials;

/** Git's own HTTP back end behind TLS on loopback. It answers to two host names, 127.0.0.1 and localhost. */
final class GitServer implements AutoCloseable {
    static final String TOKEN = "token-secret";
    private static final String PASSWORD = "test-only";

    /** Each request's host, path and credentials. */
    final List<String> requests = new CopyOnWriteArrayList<>();

    final Path certificate;
    private final Path root;
    private final HttpsServer server;
    private final ExecutorService threads = Executors.newCachedThreadPool();

    GitServer(Path root) throws Exception {
        this.root = root;
        certificate = root.resolve("ca.pem");
        shell(System.getProperty("java.home") + "/bin/keytool -genkeypair -alias git -keyalg EC -dname CN=localhost"
                + " -ext san=ip:127.0.0.1,dns:localhost -keystore keys.p12 -storepass " + PASSWORD);
        KeyStore keys = KeyStore.getInstance(root.resolve("keys.p12").toFile(), PASSWORD.toCharArray());
        Files.writeString(
                certificate,
                "-----BEGIN CERTIFICATE-----\n"
                        + Base64.getMimeEncoder()
                                .encodeToString(keys.getCertificate("git").getEncoded())
                        + "\n-----END CERTIFICATE-----\n");
        KeyManagerFactory managers = KeyManagerFactory.getInstance(KeyManagerFactory.getDefaultAlgorithm());
        managers.init(keys, PASSWORD.toCharArray());
        SSLContext tls = SSLContext.getInstance("TLS");
        tls.init(managers.getKeyManagers(), null, null);
        server = HttpsServer.create(new InetSocketAddress("127.0.0.1", 0), 0);
        server.setHttpsConfigurator(new HttpsConfigurator(tls));
        server.setExecutor(threads);
        server.createContext("/", this::answer);
        server.start();
    }

    int port() {
        return server.getAddress().getPort();
    }

    String shell(String script) throws IOException {
        return new String(run(script, Map.of(), new byte[0]), UTF_8).strip();
    }

    private byte[] run(String script, Map<String, String> variables, byte[] input) throws IOException {
        ProcessBuilder builder = new ProcessBuilder("sh", "-ec", script)
                .directory(root.toFile())
                .redirectError(ProcessBuilder.Redirect.DISCARD);
        builder.environment().keySet().retainAll(Set.of("PATH"));
        builder.environment().put("HOME", root.toString());
        builder.environment().putAll(variables);
        Process process = builder.start();
        try (OutputStream stdin = process.getOutputStream()) {
            stdin.write(input);
        }
        return process.getInputStream().readAllBytes();
    }

    /** The first part of a path picks a behaviour: open, private, slow, or a redirect to SCHEME~HOST. */
    private void answer(HttpExchange exchange) throws IOException {
        try (exchange) {
            String[] path = exchange.getRequestURI().getPath().split("/", 3);
            String query = Objects.toString(exchange.getRequestURI().getQuery(), "");
            String credentials = exchange.getRequestHeaders().getFirst("Authorization");
            requests.add(exchange.getRequestHeaders().getFirst("Host") + " " + path[1] + " " + credentials);
            if (path[1].contains("~")) {
                exchange.getResponseHeaders()
                        .set("Location", path[1].replace("~", "://") + ":" + port() + "/open/" + path[2] + "?" + query);
                exchange.sendResponseHeaders(301, -1);
            } else if (path[1].equals("private")
                    && !Credentials.basic("user", TOKEN).equals(credentials)) {
                exchange.getResponseHeaders().set("WWW-Authenticate", "Basic realm=git");
                exchange.sendResponseHeaders(401, -1);
            } else {
                backEnd(exchange, "/" + path[2], query, path[1].equals("slow"));
            }
        }
    }

    private void backEnd(HttpExchange exchange, String path, String query, boolean slow) throws IOException {
        Function<String, String> header =
                name -> Objects.toString(exchange.getRequestHeaders().getFirst(name), "");
        byte[] reply = run(
                "git http-backend",
                Map.of(
                        "GIT_PROJECT_ROOT",
                        root.toString(),
                        "GIT_HTTP_EXPORT_ALL",
                        "1",
                        "PATH_INFO",
                        path,
                        "QUERY_STRING",
                        query,
                        "REQUEST_METHOD",
                        exchange.getRequestMethod(),
                        "CONTENT_TYPE",
                        header.apply("Content-Type"),
                        "HTTP_CONTENT_ENCODING",
                        header.apply("Content-Encoding"),
                        "GIT_PROTOCOL",
                        header.apply("Git-Protocol")),
                exchange.getRequestBody().readAllBytes());
        String head = new String(reply, ISO_8859_1).split("\r\n\r\n", 2)[0];
        head.lines()
                .map(line -> line.split(": ", 2))
                .forEach(field -> exchange.getResponseHeaders().set(field[0], field[1]));
        exchange.sendResponseHeaders(head.contains("Status: 404") ? 404 : 200, 0);
        for (int at = head.length() + 4; at < reply.length; at += slow ? 1 : reply.length) {
            exchange.getResponseBody().write(reply, at, slow ? 1 : reply.length - at);
            exchange.getResponseBody().flush();
            LockSupport.parkNanos(slow ? 100_000_000 : 0);
        }
    }

    @Override
    public void close() {
        server.stop(0);
        threads.shutdownNow();
    }
}
