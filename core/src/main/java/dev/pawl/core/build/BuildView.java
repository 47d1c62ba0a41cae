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
 * @param errors all that were found, with {@code error} first
 * @param checkedPaths the pages that the check opened
 * @param text the verdict in words, for a model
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
        List<ErrorView> errors,
        List<Warning> warnings,
        List<String> checkedPaths,
        String text,
        int fileCount,
        long totalBytes,
        Instant createdAt,
        @Nullable Instant startedAt,
        @Nullable Instant endedAt) {

    public boolean hasEnded() {
        return BuildStatus.valueOf(status.toUpperCase(Locale.ROOT)).hasEnded();
    }
}
