package dev.pawl.activities.workspace;

import dev.pawl.activities.attempt.AttemptRunner;
import dev.pawl.activities.attempt.AttemptRunner.Rules;
import dev.pawl.activities.data.DataKeeper;
import dev.pawl.activities.data.RoutineSaves;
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
        ServiceKeeper services,
        RoutineSaves routineSaves,
        WorkspaceWatcher watcher,
        DataKeeper data)
        implements WorkspaceSteps {
    /** A file that never stops changing must not hold up a write for ever. After these scans, the write copies it first. */
    private static final int SCANS_THAT_SPARE_EDITS = 3;

    @Override
    public Held prepareWorkspace(Target workspace, int command) {
        return scanAndWrite(
                workspace, command == 0, (handle, spareEdits) -> files.prepare(workspace, command, handle, spareEdits));
    }

    @Override
    public void installInWorkspace(Target workspace, int command) {
        in(workspace, (attempt, handle) -> {
            installs.run(workspace, command, attempt, handle);
            files.scan(workspace, handle);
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
            routineSaves.saveDuring(workspace, attempt);
            commands.run(workspace, command, attempt, handle.workspace(workspace.epoch()));
            return true;
        });
    }

    @Override
    public void saveWorkspace(Target workspace, int command) {
        scanAndWrite(
                workspace, command != 0, (handle, spareEdits) -> files.save(workspace, command, handle, spareEdits));
    }

    @Override
    public void watchWorkspace(Target workspace) {
        attempts.run(workspace, Rules.WATCH, attempt -> watcher.watch(workspace, attempt));
    }

    @Override
    public void renewWorkspace(Target workspace) {
        fleet.maintain(workspace.sandbox());
    }

    /**
     * A write is refused if a file has changed since the scan, and then both are done again.
     *
     * @param savesData false if a later step is about to
     */
    private <T> T scanAndWrite(Target workspace, boolean savesData, BiFunction<SandboxHandle, Boolean, T> step) {
        return in(workspace, (_, handle) -> {
            for (int scan = 1; ; scan++) {
                try {
                    T result = step.apply(handle, scan <= SCANS_THAT_SPARE_EDITS);
                    if (scan > SCANS_THAT_SPARE_EDITS) {
                        // This collects the copies.
                        files.scan(workspace, handle);
                    }
                    if (savesData) {
                        data.save(workspace, handle);
                    }
                    return result;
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
            data.noteUse(fleet.take(workspace));
            return step.run(attempt, handle);
        });
    }
}
