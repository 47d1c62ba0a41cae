package dev.pawl.domain.command;

/** Where a command stands. */
public enum CommandStatus {
    /** It waits for an earlier command, or for the workspace. */
    QUEUED,
    RUNNING,
    /** It ran to its end, with any exit code. */
    COMPLETED,
    TIMED_OUT,
    CANCELLED,
    /** Pawl could not start it, or lost it. */
    FAILED;

    public boolean hasEnded() {
        return this != QUEUED && this != RUNNING;
    }
}
