package dev.pawl.e2b.local.api;

import dev.pawl.e2b.local.Sandbox;
import dev.pawl.e2b.local.jail.Machine;
import io.vertx.core.Future;
import io.vertx.core.MultiMap;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpClientRequest;
import io.vertx.core.http.HttpClientResponse;
import io.vertx.core.http.HttpConnection;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.http.HttpServerResponse;
import io.vertx.core.net.NetSocket;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Carries one request into a sandbox and its reply out. When either side breaks off, so does the other. */
final class Relay {
    private static final List<String> HOP_BY_HOP =
            List.of("Connection", "Keep-Alive", "Proxy-Connection", "TE", "Transfer-Encoding", "Upgrade", "Expect");

    private final HttpServerRequest request;
    private final @Nullable Buffer body;
    private final Sandbox sandbox;
    private final int port;
    private final boolean dropReply;
    private boolean mayRetry;

    /** With a null {@code body} the request must be paused, and its body is streamed. */
    Relay(HttpServerRequest request, @Nullable Buffer body, Sandbox sandbox, int port, boolean dropReply) {
        this.request = request;
        this.body = body;
        this.sandbox = sandbox;
        this.port = port;
        this.dropReply = dropReply;
        // A kept-alive connection can close just as it is reused.
        this.mayRetry = request.method().equals(HttpMethod.GET) && !hasBody();
    }

    static MultiMap endToEnd(MultiMap headers) {
        MultiMap copy = MultiMap.caseInsensitiveMultiMap().addAll(headers);
        HOP_BY_HOP.forEach(copy::remove);
        return copy;
    }

    void start(MultiMap headers) {
        Machine machine = sandbox.runningMachine();
        if (machine == null) {
            ProxyErrors.notFound(request, sandbox.spec.id());
            return;
        }
        machine.callers().add(request.connection());
        machine.request(port, request.method(), request.uri())
                .compose(inward -> send(inward, headers))
                .onSuccess(reply -> answer(reply, machine))
                .onFailure(failure -> {
                    machine.callers().remove(request.connection());
                    if (mayRetry && !request.response().closed()) {
                        mayRetry = false;
                        start(headers);
                    } else {
                        unreachable();
                    }
                });
    }

    private Future<HttpClientResponse> send(HttpClientRequest inward, MultiMap headers) {
        inward.headers().setAll(headers);
        // Failures also reach the reply's future, which is where they are handled.
        inward.exceptionHandler(failure -> {});
        request.response().closeHandler(_ -> inward.reset());
        if (body != null) {
            return inward.send(body);
        }
        if (request.headers().contains("Upgrade") && !hasBody()) {
            return inward.putHeader("Connection", "Upgrade")
                    .putHeader("Upgrade", request.getHeader("Upgrade"))
                    .connect();
        }
        if (!hasBody()) {
            return inward.send();
        }
        inward.setChunked(!headers.contains("Content-Length"));
        request.pipe().endOnFailure(false).to(inward).onFailure(failure -> inward.reset());
        return inward.response();
    }

    private void answer(HttpClientResponse reply, Machine machine) {
        HttpConnection caller = request.connection();
        if (dropReply || request.response().closed()) {
            machine.callers().remove(caller);
            reply.exceptionHandler(failure -> {}).request().connection().close();
            caller.close();
        } else if (reply.headers().contains("E2b-Port-Closed")) {
            machine.callers().remove(caller);
            reply.request().connection().close();
            unreachable();
        } else if (reply.statusCode() == 101) {
            tunnel(reply).onComplete(done -> machine.callers().remove(caller));
        } else {
            copy(reply).onComplete(done -> machine.callers().remove(caller)).onFailure(failure -> {
                reply.request().connection().close();
                caller.close();
            });
        }
    }

    private Future<Void> copy(HttpClientResponse reply) {
        HttpServerResponse response = request.response().setStatusCode(reply.statusCode());
        response.headers().setAll(endToEnd(reply.headers()));
        if (!reply.headers().contains("Content-Length") && reply.statusCode() != 204 && reply.statusCode() != 304) {
            response.setChunked(true).writeHead();
        }
        if (body == null && !hasBody()) {
            request.resume();
        }
        return reply.pipe().endOnFailure(false).to(response).onSuccess(done -> {
            // A refused upgrade leaves its connection out of the pool.
            if (request.headers().contains("Upgrade")) {
                reply.request().connection().close();
            }
        });
    }

    private Future<?> tunnel(HttpClientResponse reply) {
        NetSocket inside = reply.netSocket().pause();
        request.response().setStatusCode(101).headers().setAll(reply.headers());
        request.resume();
        return request.toNetSocket()
                .compose(outside -> Future.any(outside.pipeTo(inside), inside.pipeTo(outside)))
                .onFailure(failure -> inside.close());
    }

    private void unreachable() {
        if (sandbox.runningMachine() == null) {
            ProxyErrors.notFound(request, sandbox.spec.id());
        } else {
            ProxyErrors.portClosed(request, sandbox.spec.id(), port);
        }
    }

    private boolean hasBody() {
        return request.headers().contains("Content-Length") || request.headers().contains("Transfer-Encoding");
    }
}
