package dev.pawl.domain.build;

/** Something that the caller should know of a build, and that did not fail it. */
public record Warning(Code code, String message) {

    /** The stable codes of warnings. */
    public enum Code {
        EXTERNAL_REQUEST_FAILED,
        REQUEST_FAILED,
        CONSOLE_ERROR,
        UNSTYLED_PAGE,
        CONTENT_LOST,
        PLACEHOLDER,
        BROKEN_PAGE,
        LEGACY_PEER_DEPS,
        MIRROR_REPLACED,
        LOCKFILE_IGNORED,
        FILE_ENCODING,
        PAUSE_FAILED,
        SANDBOX_REPLACED,
        ROLLBACK_FAILED,
        NOT_INSTALLED,
        CHANGES_NOT_SAVED,
        DATA_REPLACED,
        DATA_NOT_SAVED
    }
}
