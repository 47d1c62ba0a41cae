package dev.pawl.e2b.local;

import dev.pawl.e2b.local.api.Reply;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import tools.jackson.databind.node.ObjectNode;

/** A refusal, in E2B's error format. */
public final class ApiError extends RuntimeException {
    private static final long serialVersionUID = 1L;
    private static final Logger LOG = LoggerFactory.getLogger(ApiError.class);
    static final String RATE_LIMITED = "Rate limit exceeded";

    private final int status;
    private final @Nullable String errorCode;

    public ApiError(int status, String message) {
        this(status, message, null);
    }

    public ApiError(int status, String message, @Nullable String errorCode) {
        super(message, null, false, false);
        this.status = status;
        this.errorCode = errorCode;
    }

    static ApiError noSandbox(String id) {
        return new ApiError(404, "Sandbox \"" + id + "\" doesn't exist or you don't have access to it");
    }

    public static Reply replyTo(Throwable failure) {
        if (failure instanceof ApiError error) {
            return error.reply();
        }
        LOG.warn("A request to the local sandboxes failed", failure);
        return new ApiError(500, failure.toString()).reply();
    }

    public Reply reply() {
        ObjectNode body = Json.object().put("code", status).put("message", getMessage());
        if (errorCode != null) {
            body.put("error_code", errorCode);
        }
        return new Reply(status, body, RATE_LIMITED.equals(getMessage()) ? Map.of("Retry-After", "1") : Map.of());
    }
}
