package dev.pawl.activities.cleanup;

import dev.pawl.activities.ActivitySettings;
import dev.pawl.activities.sandbox.SandboxLabels;
import dev.pawl.e2b.client.E2bClient;
import dev.pawl.e2b.client.E2bException;
import dev.pawl.e2b.client.Snapshot;
import dev.pawl.store.sandbox.Spare;
import dev.pawl.store.sandbox.Spares;
import jakarta.inject.Named;

/** Retires spares, and removes the snapshots that did their work in 0.1.0. */
@Named
record SpareSweeps(Spares spares, SandboxLabels labels, E2bClient e2b, ActivitySettings settings) {
    /** If the kill fails, the sandbox is a stray. */
    void retire(SweepTally tally) {
        for (Spare spare : spares.spent(settings.spares())) {
            tally.act(spare.id(), () -> {
                boolean retired = spares.retire(spare);
                if (retired && spare.state().ownsItsSandbox() && spare.access() != null) {
                    e2b.kill(spare.access().sandboxId());
                }
                return retired;
            });
        }
    }

    void snapshots(SweepTally tally) {
        e2b.listSnapshots().stream()
                .filter(labels::isLayer)
                .forEach(snapshot -> tally.act(snapshot.id(), () -> delete(snapshot)));
    }

    private boolean delete(Snapshot snapshot) {
        try {
            return e2b.deleteSnapshot(snapshot.id());
        } catch (E2bException e) {
            if (e.kind() == E2bException.Kind.INVALID) {
                // A sandbox that was made from it is still there.
                return false;
            }
            throw e;
        }
    }
}
