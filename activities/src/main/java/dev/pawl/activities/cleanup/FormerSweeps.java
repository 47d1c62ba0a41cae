package dev.pawl.activities.cleanup;

import dev.pawl.activities.sandbox.SandboxLabels;
import dev.pawl.e2b.client.E2bClient;
import dev.pawl.e2b.client.SandboxInfo;
import dev.pawl.e2b.client.SandboxState;
import dev.pawl.e2b.client.Snapshot;
import dev.pawl.store.database.Deployment;
import jakarta.inject.Named;
import java.time.Instant;
import java.util.List;

/**
 * Removes what this database held at E2B before a restore. The original may still run, so only what that would remove
 * too is touched. If it is gone, its sandboxes pause as their leases end.
 */
@Named
record FormerSweeps(Deployment deployment, LayerSweeps layers, E2bClient e2b) {
    void longPaused(SweepTally tally, Instant before, boolean dryRun) {
        for (Deployment.Former former : deployment.formers()) {
            List<SandboxInfo> sandboxes = SandboxLabels.listed(e2b, former.id());
            sandboxes.stream()
                    .filter(listed -> listed.state() == SandboxState.PAUSED
                            && listed.endAt().isBefore(before))
                    .forEach(listed -> tally.act(listed.id(), () -> e2b.kill(listed.id())));
            if (sandboxes.isEmpty() && former.leftAt().isBefore(before)) {
                List<Snapshot> snapshots = e2b.listSnapshots().stream()
                        .filter(snapshot ->
                                SandboxLabels.layerOf(snapshot, former.id()).isPresent())
                        .toList();
                snapshots.forEach(snapshot -> tally.act(snapshot.id(), () -> layers.delete(snapshot)));
                if (snapshots.isEmpty() && !dryRun) {
                    deployment.forget(former);
                }
            }
        }
    }
}
