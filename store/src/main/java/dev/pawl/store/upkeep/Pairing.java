package dev.pawl.store.upkeep;

import java.time.Instant;

/**
 * The Temporal namespace that the database has worked with.
 *
 * @param moved whether the database is elsewhere than it was when a worker last started
 * @param challenge is random, and empty until the database is asked for a restore code
 */
public record Pairing(Namespace namespace, Instant since, boolean moved, String challenge) {
    /** Unlike its name, its id differs on a server that was wiped. */
    public record Namespace(String id, String name) {}

    /** Whether no worker has started yet. */
    public boolean isNew() {
        return namespace.id().isEmpty();
    }

    public boolean fits(Namespace other) {
        return !moved && namespace.id().equals(other.id());
    }
}
