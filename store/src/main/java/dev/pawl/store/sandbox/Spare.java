package dev.pawl.store.sandbox;

import dev.pawl.domain.build.Footprint;
import dev.pawl.domain.build.Warning;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A paused sandbox that waits for one of its tenant's builds.
 *
 * @param templateBuild E2B's id of the template's build that it was made from
 * @param access null until E2B's reply to the create is stored
 */
public record Spare(
        String id,
        State state,
        Footprint footprint,
        String templateBuild,
        SandboxRecord.@Nullable Access access,
        Instant createdAt) {
    /** How long it stands for an install that has no lockfile, since newer versions come out. */
    static final Duration FRESH = Duration.ofHours(6);

    public Footprint.Fit fitFor(Footprint wanted) {
        return footprint.fitFor(wanted, isFresh());
    }

    public boolean isFresh() {
        return createdAt.plus(FRESH).isAfter(Instant.now());
    }

    public enum State {
        MAKING,
        READY,
        /** Its sandbox is a project's now. */
        CLAIMED,
        /** It could not be made. For a while, the row keeps each build from trying again. */
        FAILED,
        /** E2B would not pause it. No spare is made until a project's sandbox has paused. */
        UNPAUSED;

        public boolean ownsItsSandbox() {
            return this == MAKING || this == READY;
        }
    }

    /** What its install left. */
    public record Result(String lockfile, List<Warning> warnings) {}
}
