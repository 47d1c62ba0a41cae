package dev.pawl.workflows;

import dev.pawl.domain.ErrorCode;
import dev.pawl.domain.ProjectRef;
import io.temporal.activity.ActivityInterface;
import org.jspecify.annotations.Nullable;

/** Short calls to the store about a workspace, run as local activities. */
@ActivityInterface
public interface WorkspaceLedger {
    Chore nextChore(ProjectRef project);

    void fulfilWorkspaceWish(Chore chore);

    /** Whether the command was cancelled before it began, or its project deleted. */
    boolean isWithdrawn(Chore command);

    /** No code means that nothing went wrong on Pawl's side. */
    void endCommand(Chore command, @Nullable ErrorCode code);

    void reportWorkspaceOutage(Target workspace, ErrorCode code);

    /** Ends each open command with an error, and drops the wish, since the workspace's workflow cannot go on. */
    void failOpenCommands(ProjectRef project);
}
