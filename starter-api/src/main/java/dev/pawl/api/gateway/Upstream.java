package dev.pawl.api.gateway;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.pawl.domain.project.ProjectRef;
import dev.pawl.e2b.client.E2bException;
import dev.pawl.e2b.client.Endpoint;
import dev.pawl.e2b.client.internal.ProxyErrors;
import dev.pawl.store.database.ChangeNotices;
import io.vertx.core.Future;
import io.vertx.core.Handler;
import io.vertx.core.Promise;
import io.vertx.core.Vertx;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpClient;
import io.vertx.core.http.HttpClientOptions;
import io.vertx.core.http.HttpClientRequest;
import io.vertx.core.http.HttpClientResponse;
import io.vertx.core.http.HttpConnection;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.http.HttpServerResponse;
import io.vertx.core.http.PoolOptions;
import io.vertx.core.http.RequestOptions;
import io.vertx.core.net.NetSocket;
import java.net.URI;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Passes a request to a sandbox through E2B's proxy, and the reply back, unless it is the proxy's own. */
final class Upstream {
    private static final Logger LOG = LoggerFactory.getLogger(Upstream.class);
    private static final int MAX_CONNECTIONS = 4096;
    private static final int CONNECT_MILLIS = 10_000;
    private static final int KEEP_ALIVE_SECONDS = 30;

    /** Vert.x queues sixteen of them for a visitor who reads slowly. */
    private static final int CHUNK_BYTES = 8 << 10;

    /** In every case but the first, nothing has been sent to the visitor. */
    enum Outcome {
        ANSWERED,
        NO_SANDBOX,
        PORT_CLOSED,
        /** Any other error of the proxy. */
        REFUSED,
        /** The connection failed before there was a reply. */
        CUT
    }

    private final HttpClient client;
    private final String publicScheme;
    private final Traffic traffic;

    Upstream(Vertx vertx, String publicScheme, Traffic traffic, Handler<HttpConnection> onConnect) {
        this.traffic = traffic;
        this.publicScheme = publicScheme;
        client = vertx.httpClientBuilder()
                .with(new HttpClientOptions()
                        .setConnectTimeout(CONNECT_MILLIS)
                        .setKeepAliveTimeout(KEEP_ALIVE_SECONDS)
                        .setMaxHeaderSize(Gateway.MAX_HEADER_BYTES)
                        .setMaxChunkSize(CHUNK_BYTES))
                .with(new PoolOptions().setHttp1MaxSize(MAX_CONNECTIONS))
                .withConnectHandler(onConnect)
                .build();
    }

    /** With no {@code body}, streams the request's own. */
    Future<Outcome> forward(
            HttpServerRequest visitor, @Nullable Buffer body, Endpoint endpoint, Preview preview, ProjectRef project) {
        URI base = endpoint.baseUrl();
        boolean secure = base.getScheme().equals("https");
        RequestOptions options = new RequestOptions()
                .setMethod(visitor.method())
                .setSsl(secure)
                .setHost(base.getHost())
                .setPort(base.getPort() >= 0 ? base.getPort() : secure ? 443 : 80)
                .setURI(visitor.uri())
                .setHeaders(Headers.toSandbox(visitor, endpoint, publicScheme));
        return client.request(options)
                .compose(request -> send(visitor, body, request)
                        .compose(reply -> answer(visitor, reply, preview, project))
                        .andThen(outcome -> {
                            if (outcome.result() != Outcome.ANSWERED) {
                                abandon(visitor, body, request);
                            }
                        }))
                .otherwise(failure -> {
                    LOG.debug(
                            "Lost the connection to {}: {}",
                            endpoint.host(),
                            failure.getClass().getName());
                    return Outcome.CUT;
                });
    }

    private static Future<HttpClientResponse> send(
            HttpServerRequest visitor, @Nullable Buffer body, HttpClientRequest request) {
        // The future of the reply reports each failure.
        request.exceptionHandler(failure -> {});
        visitor.response().closeHandler(closed -> request.reset());
        if (VisitFilter.isUpgrade(visitor)) {
            return request.connect();
        }
        if (body != null) {
            return body.length() == 0 ? request.send() : request.send(body);
        }
        request.setChunked(!request.headers().contains("Content-Length"));
        // Ending it after a failure would pass off half an upload as the whole.
        visitor.pipe().endOnFailure(false).to(request).onFailure(failure -> request.reset());
        return request.response();
    }

    private static void abandon(HttpServerRequest visitor, @Nullable Buffer body, HttpClientRequest request) {
        visitor.response().closeHandler(null);
        if (body == null) {
            // With an upload half sent, the next request on this connection would be read as the rest of it.
            request.connection().close();
        }
    }

    private Future<Outcome> answer(
            HttpServerRequest visitor, HttpClientResponse reply, Preview preview, ProjectRef project) {
        if (VisitFilter.isUpgrade(visitor)) {
            if (reply.statusCode() == 101) {
                return tunnel(visitor, reply, preview, project);
            }
            // A refused upgrade leaves its connection in no state for another request.
            reply.end().onComplete(ended -> reply.request().connection().close());
        }
        if (ProxyErrors.isPossible(reply.statusCode())) {
            return inspect(visitor, reply);
        }
        stream(visitor, reply, Buffer.buffer());
        return Future.succeededFuture(Outcome.ANSWERED);
    }

    /** Holds a reply back until it ends, or is too long to be the proxy's. */
    private static Future<Outcome> inspect(HttpServerRequest visitor, HttpClientResponse reply) {
        Promise<Outcome> outcome = Promise.promise();
        Buffer start = Buffer.buffer();
        reply.exceptionHandler(outcome::tryFail);
        reply.handler(chunk -> {
            if (start.appendBuffer(chunk).length() > ProxyErrors.MAX_BODY_BYTES) {
                stream(visitor, reply, start);
                outcome.complete(Outcome.ANSWERED);
            }
        });
        reply.endHandler(ended -> {
            Optional<E2bException.Kind> error = ProxyErrors.recognize(reply.statusCode(), start.toString(UTF_8));
            if (error.isEmpty()) {
                head(visitor, reply).end(start);
            }
            outcome.complete(error.map(Upstream::outcomeOf).orElse(Outcome.ANSWERED));
        });
        return outcome.future();
    }

    private static Outcome outcomeOf(E2bException.Kind error) {
        return switch (error) {
            case SANDBOX_NOT_RUNNING -> Outcome.NO_SANDBOX;
            case PORT_CLOSED -> Outcome.PORT_CLOSED;
            default -> Outcome.REFUSED;
        };
    }

    private static HttpServerResponse head(HttpServerRequest visitor, HttpClientResponse reply) {
        HttpServerResponse response = visitor.response().setStatusCode(reply.statusCode());
        response.headers().addAll(Headers.toVisitor(reply.headers()));
        return response;
    }

    private static void stream(HttpServerRequest visitor, HttpClientResponse reply, Buffer start) {
        HttpServerResponse response = head(visitor, reply);
        boolean hasBody = reply.statusCode() != 204
                && reply.statusCode() != 304
                && !visitor.method().equals(HttpMethod.HEAD);
        if (hasBody && !response.headers().contains("Content-Length")) {
            response.setChunked(true).writeHead();
        }
        if (start.length() > 0) {
            response.write(start);
        }
        reply.pipe().endOnFailure(false).to(response).onFailure(failure -> {
            reply.request().reset();
            visitor.connection().close();
        });
    }

    private Future<Outcome> tunnel(
            HttpServerRequest visitor, HttpClientResponse reply, Preview preview, ProjectRef project) {
        NetSocket sandbox = reply.netSocket().pause();
        visitor.response().setStatusCode(101).headers().addAll(reply.headers());
        return visitor.toNetSocket().onFailure(failure -> sandbox.close()).map(browser -> {
            ChangeNotices.Subscription revocation = preview.whenRevoked(browser::close);
            browser.closeHandler(closed -> {
                revocation.close();
                sandbox.close();
            });
            new SocketRelay(browser, sandbox, () -> traffic.backlog(project)).start();
            new SocketRelay(sandbox, browser, () -> traffic.backlog(project)).start();
            return Outcome.ANSWERED;
        });
    }
}
