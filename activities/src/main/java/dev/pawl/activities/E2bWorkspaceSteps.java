package dev.pawl.activities;

import dev.pawl.activities.sandbox.Box;
import dev.pawl.domain.ErrorCode;
import dev.pawl.e2b.client.E2bException;
import dev.pawl.store.Store;
import dev.pawl.workflows.Target;
import dev.pawl.workflows.WorkspaceSteps;
import java.io.IOException;

final class E2bWorkspaceSteps implements WorkspaceSteps {
    private static final Attempts.Rules RULES = Attempts.Rules.of(ErrorCode.E2B_UNAVAILABLE, ErrorCode.COMMAND_TIMEOUT);

    private interface InSandbox<T> {
        T run(Attempt attempt, Box box) throws IOException;
    }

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

    /** E2B pauses a sandbox while Pawl is down, and at the plan's limit on one run. Its processes go on after. */
    private <T> T in(Target workspace, InSandbox<T> step) {
        return attempts.get(workspace, RULES, attempt -> {
            try {
                return step.run(attempt, fleet.box(fleet.take(workspace)));
            } catch (E2bException e) {
                if (e.kind() != E2bException.Kind.SANDBOX_NOT_RUNNING || attempt.isOver()) {
                    throw e;
                }
                fleet.resume(fleet.take(workspace));
                return step.run(attempt, fleet.box(fleet.record(workspace)));
            }
        });
    }
}
