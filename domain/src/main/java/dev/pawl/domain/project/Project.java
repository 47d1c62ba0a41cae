package dev.pawl.domain.project;

import dev.pawl.domain.build.BuildError;
import java.time.Duration;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * A project as the store has it.
 *
 * @param headVersion 0 until there are files
 * @param sandbox the key of the preview sandbox's record
 * @param sandboxId E2B's id of that sandbox
 * @param wishNumber counts wishes, so that finishing one cannot clear a later one
 * @param activeAt the last visit, wake or end of a build
 * @param visited whether that activity was a visit or a wake
 */
public record Project(
        ProjectRef ref,
        ProjectState state,
        String previewLabel,
        int headVersion,
        @Nullable Integer liveVersion,
        @Nullable String sandbox,
        @Nullable String sandboxId,
        @Nullable BuildError lastError,
        int pauseAfterSeconds,
        @Nullable Wish wish,
        long wishNumber,
        Instant activeAt,
        boolean visited,
        boolean deleted,
        Instant createdAt,
        Instant updatedAt) {

    public static final int DEFAULT_PAUSE_AFTER_SECONDS = 300;

    /** A project that pauses at once must still stay up long enough to serve the visitor who woke it. */
    private static final Duration VISIT_GRACE = Duration.ofSeconds(30);

    public String id() {
        return ref.id();
    }

    /** How long a visit keeps the project awake. */
    public Duration visitKeepsAwake() {
        return pauseAfterSeconds == 0 ? VISIT_GRACE : Duration.ofSeconds(pauseAfterSeconds);
    }

    public Instant idleAt() {
        return visited ? activeAt.plus(visitKeepsAwake()) : activeAt.plusSeconds(pauseAfterSeconds);
    }
}
