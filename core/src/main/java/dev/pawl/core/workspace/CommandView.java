package dev.pawl.core.workspace;

import dev.pawl.core.build.ErrorView;
import dev.pawl.domain.OneOf;
import dev.pawl.domain.build.Warning;
import dev.pawl.domain.command.CommandStatus;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A command, and what has come of it so far.
 *
 * @param status queued, running, completed (with any exit code), timed_out, cancelled or failed
 * @param stdout null in a list of commands and once it has aged out, as is {@code stderr}
 * @param version the version that its changes to the source made, which has a build like any other
 * @param conflicts the paths that it changed and that were also edited meanwhile
 * @param error what went wrong on Pawl's side
 */
public record CommandView(
        String project,
        int id,
        @OneOf(CommandStatus.class) String status,
        String command,
        @Nullable Integer exitCode,
        @Nullable Long durationMs,
        @Nullable String stdout,
        @Nullable String stderr,
        @Nullable Integer version,
        List<String> conflicts,
        List<ArtifactView> artifacts,
        List<Warning> warnings,
        @Nullable ErrorView error,
        String workflowId,
        @Nullable String workflowUrl,
        Instant createdAt,
        @Nullable Instant startedAt,
        @Nullable Instant endedAt) {

    /** Commands, newest first. Pass {@code next} as {@code before} for the following page. */
    public record Page(List<CommandView> commands, @Nullable Integer next) {}
}
