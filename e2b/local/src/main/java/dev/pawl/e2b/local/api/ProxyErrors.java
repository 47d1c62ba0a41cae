package dev.pawl.e2b.local.api;

import static java.util.Objects.requireNonNullElse;

import dev.pawl.e2b.local.Json;
import io.vertx.core.http.HttpServerRequest;
import java.util.regex.Pattern;
import tools.jackson.databind.node.ObjectNode;

/** The proxy's own answers: a page with E2B's heading for browsers, JSON for everyone else. */
final class ProxyErrors {
    private static final Pattern BROWSER =
            Pattern.compile("mozilla|chrome|safari|firefox|edge|opera|msie", Pattern.CASE_INSENSITIVE);

    private ProxyErrors() {}

    static void notFound(HttpServerRequest request, String sandboxId) {
        send(request, sandboxId, 502, "Sandbox Not Found", "The sandbox was not found");
    }

    static void portClosed(HttpServerRequest request, String sandboxId, int port) {
        send(
                request,
                502,
                "Closed Port Error",
                "The sandbox is running but port is not open",
                Json.object().put("sandboxId", sandboxId).put("port", port));
    }

    static void send(HttpServerRequest request, String sandboxId, int status, String heading, String message) {
        send(request, status, heading, message, Json.object().put("sandboxId", sandboxId));
    }

    private static void send(
            HttpServerRequest request, int status, String heading, String message, ObjectNode details) {
        if (!request.isEnded()) {
            request.handler(null).resume();
        }
        boolean browser = BROWSER.matcher(requireNonNullElse(request.getHeader("User-Agent"), ""))
                .find();
        if (browser && !requireNonNullElse(request.getHeader("Accept"), "").contains("application/json")) {
            request.response()
                    .setStatusCode(status)
                    .putHeader("Content-Type", "text/html; charset=utf-8")
                    .end("<!doctype html><h1 class=\"error-title\">" + heading + "</h1><p>" + message);
        } else {
            new Reply(status, details.put("message", message).put("code", status)).send(request.response());
        }
    }
}
