package dev.pawl.domain.build;

import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A version, and the attempt to make it live.
 *
 * @param liveVersion the project's live version when this build ended; null before that, or if there was none
 * @param screenshot the content hash of a PNG of the page that the check saw
 */
public record Build(
        int version,
        BuildStatus status,
        @Nullable String message,
        List<Step> steps,
        @Nullable BuildError error,
        List<Warning> warnings,
        Findings findings,
        @Nullable Integer liveVersion,
        @Nullable Integer supersededBy,
        boolean cancelRequested,
        @Nullable String screenshot,
        int fileCount,
        long totalBytes,
        Instant createdAt,
        @Nullable Instant startedAt,
        @Nullable Instant endedAt) {
    /** The verdict's error, and the others that were found with it. */
    public List<BuildError> errors() {
        return error != null && findings.errors().indexOf(error) == 0
                ? findings.errors()
                : Stream.ofNullable(error).toList();
    }
}
