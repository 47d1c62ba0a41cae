package dev.pawl.api.model;

import org.jspecify.annotations.Nullable;

/**
 * A project's workspace, as the store has it.
 *
 * @param state starting, running, paused or stopped
 * @param lastError why a service did not start, or the workspace could not be saved or woken
 */
public record WorkspaceView(
        String state, @Nullable String sandboxId, @Nullable ErrorView lastError) {}
