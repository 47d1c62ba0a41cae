package dev.pawl.activities;

import dev.pawl.domain.BuildError;
import dev.pawl.domain.CommandRun;
import dev.pawl.domain.ErrorCode;
import dev.pawl.domain.ProjectRef;
import dev.pawl.store.Event;
import dev.pawl.store.Store;
import dev.pawl.workflows.Chore;
import dev.pawl.workflows.Target;
import dev.pawl.workflows.WorkspaceLedger;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

final class StoreWorkspaceLedger implements WorkspaceLedger {
    private final Store store;
    private final WorkspaceAgenda agenda;

    StoreWorkspaceLedger(Store store, WorkspaceAgenda agenda) {
        this.store = store;
        this.agenda = agenda;
    }

    @Override
    public Chore nextChore(ProjectRef project) {
        return agenda.next(project);
    }

    @Override
    public void fulfilWorkspaceWish(Chore chore) {
        if (chore.kind() == Chore.Kind.TEND) {
            store.workspaces().recordUse(chore.target().project().id());
        }
        store.workspaces().fulfilWish(chore.target().project().id(), chore.wish());
    }

    @Override
    public boolean isWithdrawn(Chore chore) {
        return command(chore)
                .map(command -> command.cancelRequested() && command.sandbox() == null)
                .orElse(true);
    }

    @Override
    public void endCommand(Chore chore, @Nullable ErrorCode code) {
        String id = chore.target().project().id();
        command(chore)
                .ifPresent(command -> store.commands()
                        .end(
                                id,
                                command.id(),
                                code == null
                                        ? null
                                        : withConsequence(
                                                command,
                                                store.faults()
                                                        .explain(
                                                                id,
                                                                chore.target().epoch(),
                                                                code))));
    }

    @Override
    public void reportWorkspaceOutage(Target workspace, ErrorCode code) {
        String id = workspace.project().id();
        BuildError error = store.faults().explain(id, workspace.epoch(), code);
        store.workspaces().setLastError(id, error);
        store.events()
                .noticeUnlessRecent(
                        id,
                        Event.Notice.WORKSPACE_FAILED,
                        "The workspace could not be saved or brought up. " + error.message());
    }

    @Override
    public void failOpenCommands(ProjectRef project) {
        String id = project.id();
        BuildError error = BuildError.of(ErrorCode.INTERNAL_ERROR);
        store.atomically(id, () -> {
            store.commands()
                    .open(id)
                    .forEach(open -> store.commands().end(id, open.id(), withConsequence(open, error)));
            store.workspaces().setLastError(id, error);
            store.workspaces().get(id).ifPresent(found -> store.workspaces().fulfilWish(id, found.wishNumber()));
            return true;
        });
    }

    private static BuildError withConsequence(CommandRun command, BuildError error) {
        String started = command.exit() == null
                ? "The command may have done part of its work, and is not run again. "
                : "The command ran, but its files may not be saved. ";
        return BuildError.of(
                error.code(), (command.sandbox() == null ? "The command was not run. " : started) + error.message());
    }

    private Optional<CommandRun> command(Chore chore) {
        return store.commands().get(chore.target().project().id(), chore.command());
    }
}
