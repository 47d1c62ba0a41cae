package dev.pawl.activities.cleanup;

import dev.pawl.activities.sandbox.SandboxLabels;
import dev.pawl.e2b.client.E2bClient;
import dev.pawl.e2b.client.E2bException;
import dev.pawl.e2b.client.SandboxInfo;
import dev.pawl.e2b.client.Snapshot;
import dev.pawl.store.sandbox.Layer;
import dev.pawl.store.sandbox.Layers;
import jakarta.inject.Named;
import java.time.Duration;

/** Retires layers, and removes what E2B holds for them. A layer's row is written first, and is read after a listing. */
@Named
record LayerSweeps(Layers layers, SandboxLabels labels, E2bClient e2b) {
    private static final Duration UNUSED_FOR = Duration.ofDays(3);
    private static final int PER_TENANT = 30;

    /** A template can be rebuilt under its name, and nothing tells Pawl. */
    private static final Duration MAX_AGE = Duration.ofDays(14);

    void retire(SweepTally tally) {
        for (Layer layer : layers.spent(UNUSED_FOR, MAX_AGE, PER_TENANT)) {
            tally.act(layer.id(), () -> {
                layers.retire(layer.id());
                return true;
            });
        }
    }

    /** A layer with no row is of no use, so a retired one's row can go before its snapshots do. */
    void snapshots(SweepTally tally, boolean dryRun) {
        for (SandboxInfo listed : labels.listOwn(e2b)) {
            if (SandboxLabels.layerOf(listed)
                    .filter(id -> !is(id, Layer.State.MAKING))
                    .isPresent()) {
                tally.act(listed.id(), () -> e2b.kill(listed.id()));
            }
        }
        for (Snapshot snapshot : e2b.listSnapshots()) {
            if (labels.layerOf(snapshot)
                    .filter(id -> !is(id, Layer.State.MAKING) && !is(id, Layer.State.READY))
                    .isPresent()) {
                tally.act(snapshot.id(), () -> delete(snapshot));
            }
        }
        if (!dryRun) {
            layers.forgetRetired();
        }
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

    private boolean is(String layerId, Layer.State state) {
        return layers.get(layerId).filter(layer -> layer.state() == state).isPresent();
    }
}
