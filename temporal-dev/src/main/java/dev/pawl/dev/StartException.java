package dev.pawl.dev;

import org.jspecify.annotations.Nullable;

/** The stack cannot start. The message says why, and what to do. */
public final class StartException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    StartException(String message) {
        super(message);
    }

    StartException(String message, @Nullable Throwable cause) {
        super(message, cause);
    }
}
