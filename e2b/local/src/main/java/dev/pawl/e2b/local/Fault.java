package dev.pawl.e2b.local;

import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** Something that goes wrong with one request. See {@link Script}. */
public sealed interface Fault {
    /** Answers with an error and does no work. */
    static Fault status(int status) {
        return new Answer(status, "Scripted failure", null);
    }

    static Fault status(int status, String message, @Nullable String errorCode) {
        return new Answer(status, message, errorCode);
    }

    /** For a create or a resume: no node has room. A paused sandbox stays as it is. */
    static Fault noCapacity() {
        return new Answer(503, "Failed to place sandbox: no node has room", "sandbox_capacity_unavailable");
    }

    /** The same, when the search for a node takes too long. */
    static Fault placementTimeout() {
        return new Answer(504, "Failed to place sandbox: it took too long", "sandbox_placement_timeout");
    }

    /** Does the work, then closes the connection in place of a reply. */
    static Fault dropReply() {
        return new DropReply();
    }

    /** Waits, then does the work, even if the caller has given up. */
    static Fault stall(Duration duration) {
        return new Stall(duration);
    }

    /** Destroys the sandbox and answers 500, as a failed pause or snapshot can. */
    static Fault destroySandbox() {
        return new DestroySandbox();
    }

    /**
     * For {@link Operation#RESUME}: the sandbox wakes with no processes, and with its disk as it was at
     * {@link LocalE2b#rememberDisk}, or else at its creation.
     */
    static Fault olderDisk() {
        return new OlderDisk();
    }

    record Answer(int status, String message, @Nullable String errorCode) implements Fault {}

    record DropReply() implements Fault {}

    record Stall(Duration duration) implements Fault {}

    record DestroySandbox() implements Fault {}

    record OlderDisk() implements Fault {}
}
