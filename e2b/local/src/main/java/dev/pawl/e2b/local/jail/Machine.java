package dev.pawl.e2b.local.jail;

import dev.pawl.e2b.local.Json;
import dev.pawl.e2b.local.LocalE2b;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.core.http.HttpClient;
import io.vertx.core.http.HttpClientOptions;
import io.vertx.core.http.HttpClientRequest;
import io.vertx.core.http.HttpConnection;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.http.PoolOptions;
import io.vertx.core.http.RequestOptions;
import io.vertx.core.net.SocketAddress;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;

/** The processes of one sandbox, and the connections to them. */
public final class Machine {
    public static final int ENVD_PORT = 49_983;

    private static final List<String> SOCKETS = List.of("envd.sock", "ingress.sock");
    private static final Duration ANSWER_LIMIT = Duration.ofSeconds(60);
    private static final int MAX_CONNECTIONS = 4096;
    /** Below the five seconds after which Node's servers close an idle connection. */
    private static final int IDLE_SECONDS = 4;

    private final Vertx vertx;
    private final JailedProcess process;
    private final Map<Integer, HttpClient> clients = new ConcurrentHashMap<>();
    private final Set<HttpConnection> callers = ConcurrentHashMap.newKeySet();

    private Machine(Vertx vertx, JailedProcess process) {
        this.vertx = vertx;
        this.process = process;
    }

    public static Machine boot(Vertx vertx, Jail jail, Path folder, Disk disk, boolean internet) throws IOException {
        Path handover = folder.resolve("handover");
        for (String socket : SOCKETS) {
            Files.deleteIfExists(handover.resolve(socket));
        }
        Machine machine = new Machine(vertx, jail.boot(folder, disk, internet));
        machine.process.awaitReady(ANSWER_LIMIT);
        try {
            // Only envd has run so far. Later, a sandbox could swap a socket for a link to one of the host's.
            for (String socket : SOCKETS) {
                Files.move(handover.resolve(socket), folder.resolve(socket), StandardCopyOption.ATOMIC_MOVE);
            }
            Files.delete(handover);
            return machine;
        } catch (IOException | RuntimeException e) {
            machine.stop();
            throw e;
        }
    }

    /** Opens a request to envd, or to a port inside. */
    public Future<HttpClientRequest> request(int port, HttpMethod method, String target) {
        // The supervisor's working directory is the sandbox's folder, whose own path may be too long for a socket.
        String socket = "/proc/" + process.pid() + "/cwd/" + SOCKETS.get(port == ENVD_PORT ? 0 : 1);
        return clients.computeIfAbsent(port, _ -> newClient())
                .request(new RequestOptions()
                        .setServer(SocketAddress.domainSocketAddress(socket))
                        .setHost("localhost")
                        .setPort(port)
                        .setMethod(method)
                        .setURI(target));
    }

    private HttpClient newClient() {
        return vertx.createHttpClient(
                new HttpClientOptions()
                        .setKeepAliveTimeout(IDLE_SECONDS)
                        .setMaxHeaderSize(LocalE2b.MAX_HEADER_BYTES)
                        .setMaxChunkSize(1 << 16),
                new PoolOptions().setHttp1MaxSize(MAX_CONNECTIONS));
    }

    /** The connections that are being relayed to this machine. A freeze or a stop cuts them. */
    public Set<HttpConnection> callers() {
        return callers;
    }

    public void addEnvironment(Map<String, String> variables) {
        control("env", variables);
    }

    public void limitMemory(int mebibytes) {
        control("memory", mebibytes);
    }

    public void freeze() {
        callers.forEach(HttpConnection::close);
        control("signal", "SIGSTOP");
    }

    public void thaw() {
        control("signal", "SIGCONT");
    }

    private void control(String call, Object message) {
        // Begun on an event loop, so that the reply cannot arrive before its handlers are set.
        CompletableFuture<Integer> status = new CompletableFuture<>();
        vertx.runOnContext(_ -> request(ENVD_PORT, HttpMethod.POST, "/control/" + call)
                .compose(request -> request.putHeader("Content-Type", "application/json")
                        .send(Json.MAPPER.writeValueAsString(message)))
                .onSuccess(response -> status.complete(response.statusCode()))
                .onFailure(status::completeExceptionally));
        try {
            if (status.orTimeout(ANSWER_LIMIT.toSeconds(), TimeUnit.SECONDS).join() != 200) {
                throw new IllegalStateException(process.withLog("envd refused the call " + call + "."));
            }
        } catch (CompletionException e) {
            throw new IllegalStateException(
                    process.withLog("envd did not answer the call " + call + ": " + e.getCause()), e);
        }
    }

    public void onExit(Runnable action) {
        Future.fromCompletionStage(process.onExit()).onSuccess(exited -> action.run());
    }

    /** Returns once no process is left. */
    public void stop() throws IOException {
        callers.forEach(HttpConnection::close);
        try {
            process.stop();
        } finally {
            clients.values().forEach(HttpClient::close);
        }
    }
}
