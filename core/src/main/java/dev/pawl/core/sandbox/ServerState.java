package dev.pawl.core.sandbox;

import org.jspecify.annotations.Nullable;

/**
 * How the wait for a dev server ended.
 *
 * @param port set when listening
 * @param exitCode set when exited; 1 when the app crashed under a file watcher that lives on
 * @param log the last 64 KiB of what the server printed since the hold
 */
public record ServerState(
        Status status, @Nullable Integer port, @Nullable Integer exitCode, String log) {

    public enum Status {
        LISTENING,
        EXITED,
        TIMED_OUT
    }
}
