package dev.pawl.domain.build;

/** Where a build stands. */
public enum BuildStatus {
    /** Kept as a version, with no build asked for. */
    STORED,
    QUEUED,
    RUNNING,
    READY,
    /** Broken, with no live version to return to. */
    FAILED,
    ROLLED_BACK,
    SUPERSEDED,
    CANCELLED;

    public boolean hasEnded() {
        return this != QUEUED && this != RUNNING;
    }
}
