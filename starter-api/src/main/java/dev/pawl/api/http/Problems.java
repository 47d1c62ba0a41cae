package dev.pawl.api.http;

import dev.pawl.domain.Refusal;
import dev.pawl.store.database.Disk;
import dev.pawl.store.database.Outage;
import jakarta.servlet.http.HttpServletResponse;
import org.apache.tomcat.util.http.InvalidParameterException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.core.NestedExceptionUtils;
import org.springframework.http.HttpHeaders;
import org.springframework.http.HttpStatus;
import org.springframework.http.MediaType;
import org.springframework.http.ResponseEntity;
import org.springframework.http.converter.HttpMessageNotReadableException;
import org.springframework.web.ErrorResponse;
import org.springframework.web.bind.annotation.ExceptionHandler;
import org.springframework.web.bind.annotation.RestControllerAdvice;
import org.springframework.web.context.request.async.AsyncRequestNotUsableException;
import org.springframework.web.method.annotation.MethodArgumentTypeMismatchException;
import tools.jackson.core.JacksonException;

/** Turns every failure into an RFC 9457 problem. */
@RestControllerAdvice
public final class Problems {
    private static final Logger LOG = LoggerFactory.getLogger(Problems.class);

    @ExceptionHandler
    ResponseEntity<Problem> handle(Exception failure, HttpServletResponse response) throws Exception {
        if (response.isCommitted() || failure instanceof AsyncRequestNotUsableException) {
            // The server then cuts the connection, so that the client knows that the reply is not whole.
            throw failure;
        }
        response.resetBuffer();
        Problem problem = explain(failure);
        return ResponseEntity.status(problem.status())
                .headers(failure instanceof ErrorResponse known ? known.getHeaders() : HttpHeaders.EMPTY)
                .contentType(MediaType.APPLICATION_PROBLEM_JSON)
                .body(problem);
    }

    public static Problem explain(Throwable failure) {
        if (NestedExceptionUtils.getMostSpecificCause(failure) instanceof Refusal refusal) {
            return of(status(refusal.code()), refusal.code().name(), String.valueOf(refusal.getMessage()));
        }
        if (NestedExceptionUtils.getMostSpecificCause(failure) instanceof HttpRefusal refusal) {
            return of(refusal.status().value(), String.valueOf(refusal.getMessage()));
        }
        if (failure instanceof HttpMessageNotReadableException && !Disk.caused(failure)) {
            return failure.getCause() instanceof JacksonException json
                    ? StrictJson.explain(json)
                    : of(400, "MALFORMED_JSON", "The body is missing or cut off. Send a JSON object.");
        }
        if (failure instanceof MethodArgumentTypeMismatchException mismatch) {
            String kind = boolean.class.equals(mismatch.getRequiredType()) ? "true or false" : "a whole number";
            return of(400, Refusal.Code.INVALID_PARAMETER.name(), mismatch.getName() + " must be " + kind + ".");
        }
        if (failure instanceof InvalidParameterException) {
            return of(400, Refusal.Code.INVALID_PARAMETER.name(), "The query is not percent-encoded UTF-8.");
        }
        if (failure instanceof ErrorResponse known) {
            int status = known.getStatusCode().value();
            return of(
                    status,
                    switch (status) {
                        case 404 -> "The API has no such call.";
                        case 415 -> "Send the body as Content-Type: application/json.";
                        default -> String.valueOf(known.getBody().getDetail());
                    });
        }
        if (Disk.caused(failure)) {
            return explain(Disk.refusal());
        }
        if (Outage.caused(failure)) {
            LOG.warn("A request found the database down: {}", failure.getMessage());
            return of(503, "The database is not available. Send the request again, with the same Idempotency-Key.");
        }
        LOG.error("A request failed", failure);
        return of(500, "Pawl failed. The API's log has the cause.");
    }

    private static int status(Refusal.Code code) {
        return switch (code) {
            case PROJECT_NOT_FOUND, COMMAND_NOT_FOUND, VERSION_NOT_FOUND, FILE_NOT_FOUND, SCREENSHOT_NOT_FOUND -> 404;
            case CONFLICT, NO_LIVE_VERSION, VERSION_CONFLICT -> 409;
            case LIMIT_EXCEEDED -> 413;
            case FORBIDDEN, GIT_HOST_NOT_ALLOWED -> 403;
            case NOT_FOUND, WEBHOOK_NOT_FOUND, DELIVERY_NOT_FOUND -> 404;
            case STORAGE_FULL -> 507;
            case GIT_FAILED -> 422;
            case BUSY, PREVIEW_UNAVAILABLE -> 503;
            case IDEMPOTENCY_MISMATCH -> 422;
            default -> 400;
        };
    }

    /** A problem whose code is the name of its status. */
    static Problem of(int status, String detail) {
        return of(status, HttpStatus.valueOf(status).name(), detail);
    }

    static Problem of(int status, String code, String detail) {
        return new Problem(HttpStatus.valueOf(status).getReasonPhrase(), status, code, detail);
    }
}
