package dev.pawl.api;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pawl.domain.Hashes;
import dev.pawl.domain.version.ProjectPaths;
import dev.pawl.store.Store;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpHeaders;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublisher;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse.BodyHandlers;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collection;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.context.ConfigurableApplicationContext;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** The API on a real port and a SQLite file, with no config file, and with Temporal down. */
final class Api implements AutoCloseable {
    static final String KEY = "test-key";
    static final String OPERATOR_KEY = "the-key-of-the-operator";
    static final HttpClient HTTP =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
    private static Api shared;
    private static Contract contract;

    /** Holds a port that refuses every connection. */
    private final Socket nowhere = new Socket();

    private final ConfigurableApplicationContext context;

    record Reply(int status, HttpHeaders headers, byte[] body) {
        String text() {
            return new String(body, UTF_8);
        }

        JsonNode json() {
            return JsonMapper.shared().readTree(body);
        }

        String at(String pointer) {
            JsonNode value = json().requiredAt(pointer);
            return value.isString() ? value.asString() : value.toString();
        }

        String header(String name) {
            return headers.firstValue(name).orElse(null);
        }

        void isProblem(int expected, String code, String detail) {
            assertThat(status + " " + header("Content-Type"))
                    .as(text())
                    .startsWith(expected + " application/problem+json");
            assertThat(at("/code")).as(text()).isEqualTo(code);
            assertThat(at("/detail")).contains(detail);
        }
    }

    Api(Path folder, String apiKey, String... properties) throws IOException {
        nowhere.bind(new InetSocketAddress("127.0.0.1", 0));
        String down = "127.0.0.1:" + nowhere.getLocalPort();
        context = new SpringApplicationBuilder(ApiConfiguration.class)
                .properties(properties)
                .run(
                        "--server.address=127.0.0.1",
                        "--server.port=0",
                        "--pawl.gateway.port=0",
                        "--pawl.database.url=jdbc:sqlite:" + folder.resolve("pawl.db"),
                        "--pawl.encryption-key=" + Workflow.ENCRYPTION_KEY,
                        "--pawl.api-key=" + apiKey,
                        "--pawl.temporal-ui-url=http://localhost:8233/",
                        "--TEMPORAL_ADDRESS=" + down,
                        "--E2B_API_KEY=unused",
                        "--E2B_DOMAIN=sandbox.test",
                        "--E2B_API_URL=http://" + down,
                        "--E2B_PROXY_URL=http://" + down);
    }

    /** One server for all test classes. Spring stops it with the JVM. */
    static synchronized Api shared() {
        try {
            if (shared == null) {
                shared = new Api(
                        Files.createTempDirectory(Path.of("target"), "api"), KEY, "pawl.admin-key=" + OPERATOR_KEY);
            }
            return shared;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** The path of a project that does not exist yet. */
    static String newProject() {
        return "/v1/projects/p" + Hashes.randomToken();
    }

    static String files(String... pathsAndContents) {
        return JsonMapper.shared()
                .writeValueAsString(Map.of(
                        "files",
                        IntStream.range(0, pathsAndContents.length / 2)
                                .mapToObj(i ->
                                        Map.of("path", pathsAndContents[2 * i], "content", pathsAndContents[2 * i + 1]))
                                .toList()));
    }

    Store store() {
        return context.getBean(Store.class);
    }

    <T> T bean(Class<T> type) {
        return context.getBean(type);
    }

    <T> Collection<T> beans(Class<T> type) {
        return context.getBeansOfType(type).values();
    }

    /** The header of a call with another key or a token. */
    static String[] as(String secret) {
        return new String[] {"Authorization", "Bearer " + secret};
    }

    Workflow workflow(String project) {
        return new Workflow(store(), ProjectPaths.fileName(project));
    }

    int port() {
        return context.getEnvironment().getRequiredProperty("local.server.port", Integer.class);
    }

    HttpRequest.Builder request(String path) {
        return HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + port() + path))
                .timeout(Duration.ofSeconds(30))
                .header("Authorization", "Bearer " + KEY);
    }

    /** Every server has the same document. */
    Contract contract() {
        synchronized (Api.class) {
            if (contract == null) {
                contract = new Contract(JsonMapper.shared()
                        .readTree(HTTP.sendAsync(request("/openapi.json").build(), BodyHandlers.ofString())
                                .join()
                                .body()));
            }
            return contract;
        }
    }

    CompletableFuture<Reply> start(String method, String path, BodyPublisher body, String... headers) {
        Contract contract = contract();
        HttpRequest.Builder request = request(path).method(method, body).header("Content-Type", "application/json");
        for (int i = 0; i < headers.length; i += 2) {
            request.setHeader(headers[i], headers[i + 1]);
        }
        return HTTP.sendAsync(request.build(), BodyHandlers.ofByteArray())
                .thenApply(reply -> new Reply(reply.statusCode(), reply.headers(), reply.body()))
                .thenApply(reply -> {
                    contract.check(method, path, reply);
                    return reply;
                });
    }

    CompletableFuture<Reply> waitFor(String method, String path, String body) {
        return start(method, path, BodyPublishers.ofString(body), "Prefer", "wait=20");
    }

    Reply call(String method, String path, String body, String... headers) {
        return start(method, path, BodyPublishers.ofString(body), headers).join();
    }

    Reply get(String path, String... headers) {
        return call("GET", path, "", headers);
    }

    Reply post(String path, String body, String... headers) {
        return call("POST", path, body, headers);
    }

    /** Sends a GET that a strict client would refuse to. The caller closes the socket. */
    Socket rawGet(String target) throws IOException {
        Socket socket = new Socket("127.0.0.1", port());
        socket.setSoTimeout(20_000);
        socket.getOutputStream()
                .write("GET %s HTTP/1.1\r\nHost: localhost\r\nConnection: close\r\nAuthorization: Bearer %s\r\n\r\n"
                        .formatted(target, KEY)
                        .getBytes(UTF_8));
        return socket;
    }

    @Override
    public void close() throws IOException {
        context.close();
        nowhere.close();
    }
}
