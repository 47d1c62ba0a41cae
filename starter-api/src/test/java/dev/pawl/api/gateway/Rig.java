package dev.pawl.api.gateway;

import dev.pawl.api.Workflow;
import dev.pawl.core.ProjectLookup;
import dev.pawl.core.ProjectWatches;
import dev.pawl.core.SignalRelay;
import dev.pawl.core.project.VisitorErrorService;
import dev.pawl.core.sandbox.SandboxAccess;
import dev.pawl.core.secrets.Secrets;
import dev.pawl.domain.Hashes;
import dev.pawl.domain.version.Change;
import dev.pawl.e2b.client.E2bClient;
import dev.pawl.e2b.client.E2bConfig;
import dev.pawl.store.Store;
import dev.pawl.store.tenant.Tenants;
import io.vertx.core.Vertx;
import io.vertx.core.http.HttpServer;
import io.vertx.core.http.HttpServerRequest;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.Proxy;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import okhttp3.OkHttpClient;
import okhttp3.Request;
import okhttp3.RequestBody;
import okhttp3.Response;

/** A gateway over a real store, in front of a small server that plays E2B's proxy and the app behind it. */
final class Rig implements AutoCloseable {
    static final String[] PERSON = {
        "Sec-Fetch-Site", "none", "Sec-Fetch-Mode", "navigate", "Sec-Fetch-User", "?1", "Accept", "text/html"
    };
    static final String[] SCRIPTED_RELOAD = {
        "Sec-Fetch-Site", "same-origin", "Sec-Fetch-Mode", "navigate", "Accept", "text/html"
    };
    static final String[] PAGE_FETCH = {"Sec-Fetch-Site", "same-origin", "Sec-Fetch-Mode", "cors"};

    record Reply(int status, okhttp3.Headers headers, String text) {}

    final Store store;
    final Gateway gateway;
    final OkHttpClient http = new OkHttpClient.Builder()
            .dns(name -> List.of(InetAddress.getLoopbackAddress()))
            .proxy(Proxy.NO_PROXY)
            .followRedirects(false)
            .retryOnConnectionFailure(false)
            .build();
    volatile Consumer<HttpServerRequest> upstream = Rig::echo;

    private final Vertx vertx = Vertx.vertx();
    private final SignalRelay relay;
    private final ProjectWatches watches;
    private final E2bClient e2b;

    Rig(Path folder, WaitLimits patience) {
        this(folder, patience, 12_000);
    }

    Rig(Path folder, WaitLimits patience, int perMinute) {
        HttpServer server = vertx.createHttpServer()
                .requestHandler(request -> upstream.accept(request))
                .listen(0, "127.0.0.1")
                .await();
        String url = "http://127.0.0.1:" + server.actualPort();
        store = Store.open("jdbc:sqlite:" + folder.resolve("pawl.db"), Workflow.ENCRYPTION_KEY);
        store.tenants().addKey(Tenants.DEFAULT, "key");
        e2b = new E2bClient(E2bConfig.fromEnvironment(Map.of(
                "E2B_API_KEY", "unused", "E2B_DOMAIN", "sandbox.test", "E2B_API_URL", url, "E2B_PROXY_URL", url)));
        relay = new SignalRelay(store.projects(), project -> {});
        watches = new ProjectWatches(store.changes());
        gateway = new Gateway(
                new GatewaySettings("127.0.0.1", 0, "localhost", "http", null, perMinute, 2 * perMinute),
                patience,
                new Sites(
                        store.projects(),
                        store.serviceLabels(),
                        store.sandboxes(),
                        store.workspaces(),
                        store.versions(),
                        new SandboxAccess(e2b),
                        new VisitorErrorService(
                                store.visitorErrors(),
                                store.sandboxes(),
                                new Secrets(store.versions(), store.trees(), store.workspaces()),
                                store.trees(),
                                new SandboxAccess(e2b),
                                new ProjectLookup(store.projects(), store.builds()))),
                store.changes(),
                relay,
                watches,
                () -> false);
        http.dispatcher().setMaxRequestsPerHost(64);
    }

    /** Answers with the request's line, headers and body, and echoes a WebSocket. */
    static void echo(HttpServerRequest request) {
        if (request.headers().contains("Sec-WebSocket-Key")) {
            request.toWebSocket().onSuccess(socket -> socket.textMessageHandler(socket::writeTextMessage));
        } else {
            request.body()
                    .onSuccess(body -> request.response()
                            .end(request.method() + " " + request.uri() + "\n" + request.headers() + "\n" + body));
        }
    }

    /** Runs on the next turn of the caller's event loop. */
    void later(Runnable task) {
        vertx.runOnContext(_ -> task.run());
    }

    /** A new project whose first build is waiting. */
    Workflow submit() {
        upstream = Rig::echo;
        String name = Hashes.randomToken();
        store.versions()
                .submit(Tenants.DEFAULT, name, Change.of(List.of(new Change.File("a", new byte[0], null)), null), null);
        return new Workflow(store, name);
    }

    Workflow serving() {
        Workflow workflow = submit();
        workflow.pass(1);
        return workflow;
    }

    String url(Workflow workflow) {
        return gateway.previewUrl(workflow.project().previewLabel());
    }

    CompletableFuture<Reply> start(String url, RequestBody body, String... headers) {
        Request request = new Request.Builder()
                .url(url)
                .method(body == null ? "GET" : "POST", body)
                .headers(okhttp3.Headers.of(headers))
                .build();
        return CompletableFuture.supplyAsync(
                () -> {
                    try (Response response = http.newCall(request).execute()) {
                        return new Reply(
                                response.code(),
                                response.headers(),
                                response.body().string());
                    } catch (IOException e) {
                        throw new UncheckedIOException(e);
                    }
                },
                http.dispatcher().executorService());
    }

    Reply get(String url, String... headers) {
        return start(url, null, headers).join();
    }

    @Override
    public void close() {
        gateway.close();
        vertx.close().await();
        relay.close();
        watches.close();
        e2b.close();
        store.close();
    }
}
