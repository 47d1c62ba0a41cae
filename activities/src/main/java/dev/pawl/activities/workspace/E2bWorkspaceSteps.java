package dev.pawl.activities.workspace;

import dev.pawl.activities.attempt.AttemptRunner;
import dev.pawl.activities.attempt.AttemptRunner.Rules;
import dev.pawl.activities.sandbox.SandboxFleet;
import dev.pawl.activities.sandbox.ServiceKeeper;
import dev.pawl.core.sandbox.SandboxHandle;
import dev.pawl.e2b.client.E2bException;
import dev.pawl.workflows.Target;
import dev.pawl.workflows.workspace.WorkspaceSteps;
import jakarta.inject.Named;
import java.util.function.BiFunction;

@Named
record E2bWorkspaceSteps(
        SandboxFleet fleet,
        AttemptRunner attempts,
        WorkspaceFiles files,
        WorkspaceInstalls installs,
        CommandRunner commands,
        ServiceKeeper services)
        implements WorkspaceSteps {
    /** A file that never stops changing must not hold up a write for ever. Each of these scans keeps a copy of it. */
    private static final int SCANS_THAT_SPARE_EDITS = 3;

    @Override
    public Held prepareWorkspace(Target workspace, int command) {
        return scanAndWrite(workspace, (handle, spareEdits) -> files.prepare(workspace, command, handle, spareEdits));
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
        scanAndWrite(workspace, (handle, spareEdits) -> files.save(workspace, command, handle, spareEdits));
    }

    @Override
    public void renewWorkspace(Target workspace) {
        fleet.maintain(workspace.sandbox());
    }

    /** A write is refused if a file has changed since the scan, and then both are done again. */
    private <T> T scanAndWrite(Target workspace, BiFunction<SandboxHandle, Boolean, T> step) {
        return in(workspace, (_, handle) -> {
            for (int scan = 1; ; scan++) {
                try {
                    return step.apply(handle, scan <= SCANS_THAT_SPARE_EDITS);
                } catch (SandboxHandle.FilesMoved e) {
                    if (scan > SCANS_THAT_SPARE_EDITS) {
                        throw new E2bException(
                                E2bException.Kind.CONFLICT, "An earlier attempt wrote at the same time.");
                    }
                }
            }
        });
    }

    private <T> T in(Target workspace, AttemptRunner.BodyInSandbox<T> step) {
        return attempts.getInSandbox(workspace, Rules.USUAL, (attempt, handle) -> {
            fleet.take(workspace);
            return step.run(attempt, handle);
        });
    }
}
