package dev.pawl.e2b.client.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.pawl.e2b.client.E2bException;
import dev.pawl.e2b.client.E2bException.Kind;
import dev.pawl.e2b.client.Endpoint;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.net.ConnectException;
import java.net.UnknownHostException;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import okhttp3.Request;
import okhttp3.Response;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** Turns error replies and socket faults into {@link E2bException}. */
public final class Failures {
    private static final List<String> SECRET_HEADERS =
            List.of(ControlPlane.API_KEY, Envd.ACCESS_TOKEN, Endpoint.TRAFFIC_TOKEN);
    private static final int MAX_DETAIL_LENGTH = 500;

    private Failures() {}

    public static E2bException ofReply(Response response) throws IOException {
        String body = response.peekBody(ProxyErrors.MAX_BODY_BYTES).string();
        JsonNode error = Json.parse(body.getBytes(UTF_8));
        String detail = Objects.requireNonNullElse(Json.optional(error, "message"), body.strip());
        String errorCode = Json.optional(error, "error_code");
        int status = response.code();
        Kind kind = ProxyErrors.recognize(status, body).orElseGet(() -> kindOf(status, detail));
        String advice = response.header("Should-Retry");
        boolean settled = "idempotency_request_mismatch".equals(errorCode) || status == 422;
        boolean retryable = advice == null ? kind.retryable() && !settled : Boolean.parseBoolean(advice);
        String message = describe(response.request(), "HTTP " + status + ": " + detail);
        return new E2bException(kind, message, status, retryable, errorCode, retryAfter(response));
    }

    /** An error in the last frame of a stream, which arrives under HTTP 200. */
    public static E2bException ofStream(Request request, JsonNode error) {
        String code = error.path("code").asString("unknown");
        String detail = error.path("message").asString("");
        Kind kind = switch (code) {
            case "invalid_argument", "failed_precondition", "out_of_range", "unimplemented" -> Kind.INVALID;
            case "unauthenticated", "permission_denied" -> Kind.DENIED;
            case "not_found" -> Kind.NOT_FOUND;
            case "already_exists", "aborted" -> Kind.CONFLICT;
            case "deadline_exceeded" -> Kind.TIMEOUT;
            case "canceled" -> Kind.BROKEN_CONNECTION;
            default -> Kind.UNAVAILABLE;
        };
        return new E2bException(kind, describe(request, code + ": " + detail), 0, kind.retryable(), code, null);
    }

    static E2bException ofFault(Request request, IOException fault) {
        Kind kind = Kind.BROKEN_CONNECTION;
        if (fault instanceof InterruptedIOException) {
            kind = Kind.TIMEOUT;
        } else if (fault instanceof ConnectException || fault instanceof UnknownHostException) {
            kind = Kind.UNAVAILABLE;
        }
        return of(kind, request, fault.toString());
    }

    public static E2bException of(Kind kind, Request request, String detail) {
        return new E2bException(kind, describe(request, detail));
    }

    private static Kind kindOf(int status, String detail) {
        return switch (status) {
            case 401, 402, 403 -> Kind.DENIED;
            case 404 -> Kind.NOT_FOUND;
            case 408, 504 -> Kind.TIMEOUT;
            case 409, 422 -> Kind.CONFLICT;
            case 429 -> detail.contains("maximum number of concurrent") ? Kind.CONCURRENCY_LIMIT : Kind.RATE_LIMIT;
            case 507 -> Kind.DISK_FULL;
            default -> status >= 500 ? Kind.UNAVAILABLE : Kind.INVALID;
        };
    }

    private static @Nullable Duration retryAfter(Response response) {
        String seconds = response.header("Retry-After");
        return seconds != null && seconds.matches("\\d{1,9}") ? Duration.ofSeconds(Long.parseLong(seconds)) : null;
    }

    /** A server may echo a credential, so each one that the request carried is struck out. */
    private static String describe(Request request, String detail) {
        String safe = detail;
        for (String header : SECRET_HEADERS) {
            for (String secret : request.headers(header)) {
                safe = safe.replace(secret, "[hidden]");
            }
        }
        return request.method() + " " + request.url().encodedPath() + ": "
                + safe.substring(0, Math.min(safe.length(), MAX_DETAIL_LENGTH));
    }
}
