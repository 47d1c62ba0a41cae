package dev.pawl.domain.build;

import org.jspecify.annotations.Nullable;

/**
 * One step of a build, over all its attempts.
 *
 * @param durationMs from the first attempt's start; null until the step ends
 * @param reason why the step is waiting
 */
public record Step(
        Name name,
        Status status,
        int attempts,
        long startedAtMs,
        @Nullable Long durationMs,
        @Nullable String reason) {

    public enum Name {
        CREATE_SANDBOX,
        WRITE_FILES,
        INSTALL,
        START,
        PREVIEW,
        ROLLBACK,
        PAUSE
    }

    public enum Status {
        RUNNING,
        WAITING,
        DONE,
        FAILED
    }

    public static Step begun(Name name, long nowMs) {
        return new Step(name, Status.RUNNING, 1, nowMs, null, null);
    }

    /** Waiting for room is not a failed attempt. */
    public Step again() {
        return new Step(
                name, Status.RUNNING, status == Status.WAITING ? attempts : attempts + 1, startedAtMs, null, null);
    }

    public Step waiting(String reason) {
        return new Step(name, Status.WAITING, attempts, startedAtMs, null, reason);
    }

    public Step ended(Status outcome, long nowMs) {
        return new Step(name, outcome, attempts, startedAtMs, nowMs - startedAtMs, null);
    }

    public boolean isOpen() {
        return status == Status.RUNNING || status == Status.WAITING;
    }
}
