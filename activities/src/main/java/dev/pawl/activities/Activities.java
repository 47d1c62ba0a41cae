package dev.pawl.activities;

import dev.pawl.activities.sandbox.SandboxWatcher;
import dev.pawl.workflows.cleanup.CleanupSteps;
import dev.pawl.workflows.layer.LayerSteps;
import dev.pawl.workflows.preview.BuildSteps;
import dev.pawl.workflows.preview.ProjectLedger;
import dev.pawl.workflows.sandbox.Compensations;
import dev.pawl.workflows.sandbox.SandboxSteps;
import dev.pawl.workflows.spare.SpareSteps;
import dev.pawl.workflows.workspace.WorkspaceLedger;
import dev.pawl.workflows.workspace.WorkspaceSteps;
import jakarta.inject.Named;

/** The activities that a worker runs on its main task queue. */
@Named
public record Activities(
        ProjectLedger ledger,
        BuildSteps builds,
        SandboxSteps sandboxes,
        Compensations compensations,
        WorkspaceLedger workspaceLedger,
        WorkspaceSteps workspaces,
        SpareSteps spares,
        LayerSteps layers,
        CleanupSteps cleanup,
        SandboxWatcher watcher) {
    public Object[] implementations() {
        return new Object[] {
            ledger, builds, sandboxes, compensations, workspaceLedger, workspaces, spares, layers, cleanup
        };
    }

    /** While it is set, the activities that would run for hours end at once, so that a worker can stop. */
    public void setDraining(boolean draining) {
        watcher.handOver(draining);
    }
}
