package dev.pawl.core.project;

import dev.pawl.core.build.ErrorView;
import dev.pawl.domain.OneOf;
import dev.pawl.domain.project.ProjectState;
import org.jspecify.annotations.Nullable;

/**
 * A project's workspace, as the store has it.
 *
 * @param state starting, running, paused or stopped
 * @param lastError why a service did not start, or the workspace could not be saved or woken
 */
public record WorkspaceView(
        @OneOf(ProjectState.class) String state,
        @Nullable String sandboxId,
        @Nullable ErrorView lastError) {}
