package dev.pawl.core.sandbox;

import dev.pawl.domain.build.ErrorCode;
import org.jspecify.annotations.Nullable;

/** The sidecar or its browser failed. Another attempt may succeed. */
public final class SidecarException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    private final ErrorCode code;

    public SidecarException(ErrorCode code, String message, @Nullable Throwable cause) {
        super(message, cause);
        this.code = code;
    }

    /** What to report if no attempt succeeds. */
    public ErrorCode code() {
        return code;
    }
}
