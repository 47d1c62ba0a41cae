package dev.pawl.activities.workspace;

import dev.pawl.activities.attempt.AttemptRunner;
import dev.pawl.activities.attempt.AttemptRunner.Rules;
import dev.pawl.activities.sandbox.SandboxFleet;
import dev.pawl.activities.sandbox.ServiceKeeper;
import dev.pawl.domain.build.ErrorCode;
import dev.pawl.workflows.Target;
import dev.pawl.workflows.workspace.WorkspaceSteps;
import jakarta.inject.Named;

@Named
record E2bWorkspaceSteps(
        SandboxFleet fleet,
        AttemptRunner attempts,
        WorkspaceFiles files,
        WorkspaceInstalls installs,
        CommandRunner commands,
        ServiceKeeper services)
        implements WorkspaceSteps {
    private static final Rules RULES = Rules.of(ErrorCode.E2B_UNAVAILABLE, ErrorCode.COMMAND_TIMEOUT);

    @Override
    public Held prepareWorkspace(Target workspace, int command) {
        return in(workspace, (attempt, handle) -> files.prepare(workspace, command, attempt, handle));
    }

    @Override
    public void installInWorkspace(Target workspace, int command) {
        in(workspace, (attempt, handle) -> {
            installs.run(workspace, command, attempt, handle);
            files.noteInstall(workspace, handle);
            return true;
        });
    }

    @Override
    public void startServices(Target workspace) {
        in(workspace, (attempt, handle) -> {
            services.inWorkspace(workspace, handle);
            return true;
        });
    }

    @Override
    public void runCommand(Target workspace, int command) {
        in(workspace, (attempt, handle) -> {
            commands.run(workspace, command, attempt, handle.workspace(workspace.epoch()));
            return true;
        });
    }

    @Override
    public void saveWorkspace(Target workspace, int command) {
        in(workspace, (attempt, handle) -> files.save(workspace, command, attempt, handle));
    }

    @Override
    public void renewWorkspace(Target workspace) {
        fleet.maintain(workspace.sandbox());
    }

    private <T> T in(Target workspace, AttemptRunner.BodyInSandbox<T> step) {
        return attempts.getInSandbox(workspace, RULES, (attempt, handle) -> {
            fleet.take(workspace);
            return step.run(attempt, handle);
        });
    }
}
