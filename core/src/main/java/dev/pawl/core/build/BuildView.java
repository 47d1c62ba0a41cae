package dev.pawl.core.build;

import dev.pawl.domain.OneOf;
import dev.pawl.domain.build.BuildStatus;
import dev.pawl.domain.build.Warning;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * A version, and the attempt to make it live.
 *
 * @param liveVersion what was live when the build ended, or is live now if it has not run to an end
 */
public record BuildView(
        String project,
        int version,
        @OneOf(BuildStatus.class) String status,
        @Nullable String message,
        @Nullable Integer liveVersion,
        @Nullable Integer supersededBy,
        String previewUrl,
        @Nullable String screenshotUrl,
        String workflowId,
        @Nullable String workflowUrl,
        List<StepView> steps,
        @Nullable ErrorView error,
        List<Warning> warnings,
        int fileCount,
        long totalBytes,
        Instant createdAt,
        @Nullable Instant startedAt,
        @Nullable Instant endedAt) {

    public boolean hasEnded() {
        return BuildStatus.valueOf(status.toUpperCase(Locale.ROOT)).hasEnded();
    }
}
