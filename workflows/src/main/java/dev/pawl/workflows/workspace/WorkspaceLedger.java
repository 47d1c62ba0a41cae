package dev.pawl.workflows.workspace;

import dev.pawl.domain.build.ErrorCode;
import dev.pawl.domain.project.ProjectRef;
import dev.pawl.workflows.Target;
import io.temporal.activity.ActivityInterface;
import io.temporal.activity.ActivityMethod;
import org.jspecify.annotations.Nullable;

/** Short calls to the store about a workspace, run as local activities. */
@ActivityInterface
public interface WorkspaceLedger {
    @ActivityMethod(name = "NextChore")
    WorkspaceWork nextWorkspaceWork(ProjectRef project);

    void fulfilWorkspaceWish(WorkspaceWork work);

    /** Whether the command was cancelled before it began, or its project deleted. */
    boolean isWithdrawn(WorkspaceWork command);

    /** No code means that nothing went wrong on Pawl's side. */
    void endCommand(WorkspaceWork command, @Nullable ErrorCode code);

    void reportWorkspaceOutage(Target workspace, ErrorCode code);

    /** Ends each open command with an error, and drops the wish, since the workspace's workflow cannot go on. */
    void failOpenCommands(ProjectRef project);
}
