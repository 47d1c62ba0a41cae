package dev.pawl.core.project;

import dev.pawl.core.build.ErrorView;
import dev.pawl.domain.OneOf;
import dev.pawl.domain.project.ProjectState;
import dev.pawl.domain.project.Wish;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * A project, as the store has it.
 *
 * @param id the name that the caller gave it
 * @param pending the lifecycle call that is not yet done: wake, restart, pause or stop
 * @param workspace null until the project first needs one
 */
public record ProjectView(
        String id,
        @OneOf(ProjectState.class) String state,
        @OneOf(Wish.class) @Nullable String pending,
        int headVersion,
        @Nullable Integer liveVersion,
        String previewUrl,
        @Nullable String sandboxId,
        @Nullable ErrorView lastError,
        @Nullable WorkspaceView workspace,
        SettingsView settings,
        Instant createdAt,
        Instant updatedAt,
        Instant activeAt) {}
