package dev.pawl.cli;

import org.jspecify.annotations.Nullable;

/** A failure whose message tells the user all that they need, so it is shown without a stack trace. */
public class CliException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    public CliException(String message) {
        super(message);
    }

    public CliException(String message, @Nullable Throwable cause) {
        super(message, cause);
    }

    int exitCode() {
        return 1;
    }

    /** The API gave no answer, or failed. Trying again can help. */
    public static final class Unreachable extends CliException {
        private static final long serialVersionUID = 1L;

        public Unreachable(String message, @Nullable Throwable cause) {
            super(message, cause);
        }

        @Override
        int exitCode() {
            return 3;
        }
    }

    /** The API refused the request, and stored nothing. */
    public static final class Refused extends CliException {
        private static final long serialVersionUID = 1L;

        private final int status;
        private final String code;

        public Refused(int status, String code, String detail) {
            super(detail + " (" + code + ")");
            this.status = status;
            this.code = code;
        }

        /** Whether the same request may be taken later. */
        boolean mayPass() {
            return status == 409 || status == 429;
        }

        public boolean is(String expected) {
            return code.equals(expected);
        }

        @Override
        int exitCode() {
            return 4;
        }
    }
}
