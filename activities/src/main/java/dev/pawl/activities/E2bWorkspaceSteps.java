package dev.pawl.activities;

import dev.pawl.domain.ErrorCode;
import dev.pawl.store.Store;
import dev.pawl.workflows.Target;
import dev.pawl.workflows.WorkspaceSteps;

final class E2bWorkspaceSteps implements WorkspaceSteps {
    private static final Attempts.Rules RULES = Attempts.Rules.of(ErrorCode.E2B_UNAVAILABLE, ErrorCode.COMMAND_TIMEOUT);

    private final Fleet fleet;
    private final Attempts attempts;
    private final WorkspaceFiles files;
    private final WorkspaceInstalls installs;
    private final CommandRunner commands;
    private final Services services;

    E2bWorkspaceSteps(
            Store store,
            Fleet fleet,
            Launches launches,
            Attempts attempts,
            FileWriter writer,
            Logs logs,
            ActivitySettings settings) {
        this.fleet = fleet;
        this.attempts = attempts;
        installs = new WorkspaceInstalls(store, launches, logs, settings);
        services = new Services(store, launches, settings);
        files = new WorkspaceFiles(store, launches, writer, installs, services);
        commands = new CommandRunner(store, launches);
    }

    @Override
    public Held prepareWorkspace(Target workspace, int command) {
        return in(workspace, (attempt, box) -> files.prepare(workspace, command, attempt, box));
    }

    @Override
    public void installInWorkspace(Target workspace, int command) {
        in(workspace, (attempt, box) -> {
            installs.run(workspace, command, attempt, box);
            if (!attempt.isOver()) {
                files.noteInstall(workspace, box);
            }
            return true;
        });
    }

    @Override
    public void startServices(Target workspace) {
        in(workspace, (attempt, box) -> {
            services.inWorkspace(workspace, box);
            return true;
        });
    }

    @Override
    public void runCommand(Target workspace, int command) {
        in(workspace, (attempt, box) -> {
            commands.run(workspace, command, attempt, box.helper(workspace.epoch()));
            return true;
        });
    }

    @Override
    public void saveWorkspace(Target workspace, int command) {
        in(workspace, (attempt, box) -> files.save(workspace, command, attempt, box));
    }

    @Override
    public void renewWorkspace(Target workspace) {
        fleet.maintain(workspace.sandbox());
    }

    private <T> T in(Target workspace, Attempts.BodyInSandbox<T> step) {
        return attempts.getInSandbox(workspace, RULES, (attempt, box) -> {
            fleet.take(workspace);
            return step.run(attempt, box);
        });
    }
}
