package dev.pawl.domain;

/** A request that Pawl will not carry out. Nothing of it was stored. */
public final class Refusal extends RuntimeException {

    /** The stable codes of refusals. */
    public enum Code {
        INVALID_NAME,
        INVALID_PATH,
        INVALID_CHANGE,
        INVALID_SETTINGS,
        INVALID_PACKAGE,
        INVALID_ARCHIVE,
        INVALID_WEBHOOK,
        WEBHOOK_NOT_FOUND,
        DELIVERY_NOT_FOUND,
        GIT_HOST_NOT_ALLOWED,
        GIT_FAILED,
        NOT_TEXT,
        EDIT_NO_MATCH,
        EDIT_AMBIGUOUS,
        PREVIEW_UNAVAILABLE,
        BUSY,
        LIMIT_EXCEEDED,
        STORAGE_FULL,
        PROJECT_NOT_FOUND,
        VERSION_NOT_FOUND,
        NO_LIVE_VERSION,
        VERSION_CONFLICT,
        IDEMPOTENCY_MISMATCH,
        INVALID_PARAMETER,
        FILE_NOT_FOUND,
        SCREENSHOT_NOT_FOUND,
        INVALID_COMMAND,
        COMMAND_NOT_FOUND,
        FORBIDDEN,
        NOT_FOUND,
        CONFLICT
    }

    private final Code code;

    public Refusal(Code code, String message) {
        super(message);
        this.code = code;
    }

    public static Refusal invalid(String parameterAndWhy) {
        return new Refusal(Code.INVALID_PARAMETER, parameterAndWhy);
    }

    public Code code() {
        return code;
    }
}
