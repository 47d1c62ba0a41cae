package dev.pawl.e2b.client;

import java.time.Duration;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A call that failed. The message never holds a key or token. */
public final class E2bException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    /** Why a call failed. */
    public enum Kind {
        /** A wrong key or token, a blocked team, or something that the plan forbids. */
        DENIED(false),
        /** No such sandbox, template, file or process. Timeout and snapshot say this of a paused sandbox too. */
        NOT_FOUND(false),
        /** The proxy has no running sandbox with this id: it is paused or gone. {@code get} tells which. */
        SANDBOX_NOT_RUNNING(false),
        /** The sandbox runs, but nothing answered on the port. */
        PORT_CLOSED(true),
        RATE_LIMIT(true),
        /** The team runs as many sandboxes as its plan allows. A retry helps once one ends or pauses. */
        CONCURRENCY_LIMIT(true),
        /** The sandbox is between two states, or the same request is still in progress. */
        CONFLICT(true),
        /** E2B reported a fault of its own, or could not be reached. */
        UNAVAILABLE(true),
        /** The call may still have taken effect. */
        TIMEOUT(true),
        /** The reply was lost, cut short or unreadable. The call may still have taken effect. */
        BROKEN_CONNECTION(true),
        DISK_FULL(false),
        INVALID(false);

        private final boolean retryable;

        Kind(boolean retryable) {
            this.retryable = retryable;
        }

        public boolean retryable() {
            return retryable;
        }
    }

    private final Kind kind;
    private final int status;
    private final boolean retryable;
    private final @Nullable String errorCode;
    private final @Nullable Duration retryAfter;

    public E2bException(Kind kind, String message) {
        this(kind, message, 0, kind.retryable(), null, null);
    }

    public E2bException(
            Kind kind,
            String message,
            int status,
            boolean retryable,
            @Nullable String errorCode,
            @Nullable Duration retryAfter) {
        super(message);
        this.kind = kind;
        this.status = status;
        this.retryable = retryable;
        this.errorCode = errorCode;
        this.retryAfter = retryAfter;
    }

    public Kind kind() {
        return kind;
    }

    /** The HTTP status, or 0 if the failure had none. */
    public int status() {
        return status;
    }

    /** Whether the same call may succeed later. It does not say that repeating the call is harmless. */
    public boolean retryable() {
        return retryable;
    }

    /** E2B's own name for the error, such as {@code idempotency_outcome_unknown}. */
    public Optional<String> errorCode() {
        return Optional.ofNullable(errorCode);
    }

    public Optional<Duration> retryAfter() {
        return Optional.ofNullable(retryAfter);
    }
}
