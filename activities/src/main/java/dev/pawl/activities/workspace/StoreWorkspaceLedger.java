package dev.pawl.activities.workspace;

import dev.pawl.activities.attempt.StepExecutor;
import dev.pawl.activities.sandbox.SandboxFleet;
import dev.pawl.domain.build.BuildError;
import dev.pawl.domain.build.ErrorCode;
import dev.pawl.domain.command.CommandRun;
import dev.pawl.domain.project.ProjectRef;
import dev.pawl.store.build.StepFaults;
import dev.pawl.store.command.Commands;
import dev.pawl.store.command.Workspaces;
import dev.pawl.store.database.Transactions;
import dev.pawl.store.project.Event;
import dev.pawl.store.project.Events;
import dev.pawl.workflows.Target;
import dev.pawl.workflows.workspace.WorkspaceLedger;
import dev.pawl.workflows.workspace.WorkspaceWork;
import jakarta.inject.Named;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

@Named
record StoreWorkspaceLedger(
        Workspaces workspaces,
        Commands commands,
        StepFaults faults,
        Events events,
        Transactions transactions,
        WorkspaceAgenda agenda,
        SandboxFleet fleet,
        StepExecutor threads)
        implements WorkspaceLedger {

    @Override
    public WorkspaceWork nextWorkspaceWork(ProjectRef project) {
        WorkspaceWork work = agenda.next(project);
        // Each signal starts the wait for a renewal anew, so a run of them would put it off for ever.
        threads.service().execute(() -> fleet.maintain(work.target().sandbox()));
        return work;
    }

    @Override
    public void fulfilWorkspaceWish(WorkspaceWork work) {
        if (work.kind() == WorkspaceWork.Kind.TEND) {
            workspaces.recordUse(work.target().project().id());
        }
        workspaces.fulfilWish(work.target().project().id(), work.wish());
    }

    @Override
    public boolean isWithdrawn(WorkspaceWork work) {
        return command(work)
                .map(command -> command.cancelRequested() && command.sandbox() == null)
                .orElse(true);
    }

    @Override
    public void endCommand(WorkspaceWork work, @Nullable ErrorCode code) {
        String id = work.target().project().id();
        command(work)
                .ifPresent(command -> commands.end(
                        id,
                        command.id(),
                        code == null
                                ? null
                                : withConsequence(
                                        command,
                                        faults.explain(id, work.target().epoch(), code))));
    }

    @Override
    public void reportWorkspaceOutage(Target workspace, ErrorCode code) {
        String id = workspace.projectId();
        BuildError error = faults.explain(id, workspace.epoch(), code);
        workspaces.setLastError(id, error);
        events.noticeUnlessRecent(
                id,
                Event.Notice.WORKSPACE_FAILED,
                "The workspace could not be saved or brought up. " + error.message());
    }

    @Override
    public void failOpenCommands(ProjectRef project) {
        String id = project.id();
        BuildError error = BuildError.of(ErrorCode.INTERNAL_ERROR);
        transactions.run(id, () -> {
            commands.open(id).forEach(open -> commands.end(id, open.id(), withConsequence(open, error)));
            workspaces.setLastError(id, error);
            workspaces.get(id).ifPresent(found -> workspaces.fulfilWish(id, found.wishNumber()));
        });
    }

    private static BuildError withConsequence(CommandRun command, BuildError error) {
        String started = command.exit() == null
                ? "The command may have done part of its work, and is not run again. "
                : "The command ran, but its files may not be saved. ";
        String rescued =
                command.version() == null ? "" : "Version " + command.version() + " holds the work that was saved. ";
        return BuildError.of(
                error.code(),
                (command.sandbox() == null ? "The command was not run. " : started) + rescued + error.message());
    }

    private Optional<CommandRun> command(WorkspaceWork work) {
        return commands.get(work.target().project().id(), work.command());
    }
}
