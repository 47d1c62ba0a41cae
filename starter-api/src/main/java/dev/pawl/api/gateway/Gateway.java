package dev.pawl.api.gateway;

import dev.pawl.core.ProjectWatches;
import dev.pawl.core.SignalRelay;
import dev.pawl.core.memory.NodeBudget;
import dev.pawl.store.database.ChangeNotices;
import io.vertx.core.Context;
import io.vertx.core.Vertx;
import io.vertx.core.VertxOptions;
import io.vertx.core.file.FileSystemOptions;
import io.vertx.core.http.HttpServer;
import io.vertx.core.http.HttpServerOptions;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.net.HostAndPort;
import java.util.Locale;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The server that visitors reach. It listens from the moment that it is made. */
public final class Gateway implements AutoCloseable {
    static final int MAX_HEADER_BYTES = 64 << 10;
    /** How long requests that are under way may take when the gateway stops. */
    private static final int DRAIN_SECONDS = 3;

    private final GatewaySettings settings;
    private final WaitLimits patience;
    private final Pattern previewHost;
    private final Vertx vertx;
    private final Previews previews;
    private final Upstream upstream;
    private final Traffic traffic;
    private final Stalls stalls = new Stalls();
    private final HttpServer server;

    /** @param shut whether the store may hold URLs that were replaced, so that none is served */
    public Gateway(
            GatewaySettings settings,
            Sites sites,
            ChangeNotices changes,
            SignalRelay relay,
            ProjectWatches watches,
            BooleanSupplier shut) {
        this(settings, WaitLimits.DEFAULT, sites, changes, relay, watches, shut);
    }

    Gateway(
            GatewaySettings settings,
            WaitLimits patience,
            Sites sites,
            ChangeNotices changes,
            SignalRelay relay,
            ProjectWatches watches,
            BooleanSupplier shut) {
        this.settings = settings;
        this.patience = patience;
        previewHost = Pattern.compile("([0-9a-f]{32})\\." + Pattern.quote(settings.domain()));
        vertx = Vertx.vertx(new VertxOptions()
                .setFileSystemOptions(new FileSystemOptions()
                        .setClassPathResolvingEnabled(false)
                        .setFileCachingEnabled(false)));
        previews = new Previews(changes, sites, relay, watches, patience, shut);
        traffic = new Traffic(settings, Runtime.getRuntime().maxMemory());
        upstream = new Upstream(
                vertx,
                settings.publicScheme(),
                traffic,
                connection -> stalls.dropAfter(patience.sandbox(), connection));
        server = vertx.createHttpServer(new HttpServerOptions()
                        .setHttp2ClearTextEnabled(false)
                        .setSendBufferSize(NodeBudget.SEND_BUFFER_BYTES)
                        .setHandle100ContinueAutomatically(true)
                        .setMaxInitialLineLength(MAX_HEADER_BYTES)
                        .setMaxHeaderSize(MAX_HEADER_BYTES))
                .connectionHandler(connection -> stalls.dropAfter(patience.visitor(), connection))
                .requestHandler(this::accept);
        try {
            server.listen(settings.port(), settings.address())
                    .toCompletionStage()
                    .toCompletableFuture()
                    .join();
        } catch (RuntimeException e) {
            close();
            throw new IllegalStateException(
                    "The gateway cannot listen on " + settings.address() + ":" + settings.port(), e);
        }
    }

    public int port() {
        return server.actualPort();
    }

    public String previewUrl(String label) {
        return settings.previewUrl(label, port());
    }

    private void accept(HttpServerRequest request) {
        HostAndPort authority = request.authority();
        Matcher host =
                previewHost.matcher(authority == null ? "" : authority.host().toLowerCase(Locale.ROOT));
        if (!host.matches() || !request.uri().startsWith("/")) {
            Page.NOT_FOUND.send(request);
            return;
        }
        request.pause();
        Context context = vertx.getOrCreateContext();
        Visit.on(context, previews.find(host.group(1)))
                .onSuccess(found -> found.ifPresentOrElse(
                        preview -> {
                            if (request.path().equals(ErrorReports.PATH)) {
                                preview.errors().take(request, settings.publicScheme());
                            } else {
                                new Visit(context, request, preview, upstream, traffic, patience).begin();
                            }
                        },
                        () -> Page.NOT_FOUND.send(request)))
                .onFailure(failure -> Page.UNREACHABLE.send(request));
    }

    @Override
    public void close() {
        server.shutdown(DRAIN_SECONDS, TimeUnit.SECONDS)
                .timeout(DRAIN_SECONDS, TimeUnit.SECONDS)
                .otherwiseEmpty()
                .await();
        stalls.dropAll();
        vertx.close().await();
        previews.close();
    }
}
