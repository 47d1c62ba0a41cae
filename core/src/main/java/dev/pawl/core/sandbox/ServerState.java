package dev.pawl.core.sandbox;

import org.jspecify.annotations.Nullable;

/**
 * How the wait for a dev server ended.
 *
 * @param port set when listening
 * @param exitCode set when exited; 1 when one server died and others live on
 * @param log the last 64 KiB of what the server printed since the hold
 */
public record ServerState(
        Status status, @Nullable Integer port, @Nullable Integer exitCode, String log) {

    public enum Status {
        LISTENING,
        EXITED,
        /** It printed what may be last words, and has done nothing since. */
        SILENT,
        TIMED_OUT
    }
}
