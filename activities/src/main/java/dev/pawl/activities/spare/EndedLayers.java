package dev.pawl.activities.spare;

import dev.pawl.workflows.Target;
import dev.pawl.workflows.layer.LayerSteps;
import jakarta.inject.Named;

/** Lets a layer's workflow from before an upgrade run to its end. */
@Named
record EndedLayers() implements LayerSteps {
    @Override
    public String requestLayer(Target installed) {
        return "";
    }

    @Override
    public void createLayerSandbox(Target layer) {}

    @Override
    public String snapshotInertLayer(Target layer) {
        return "";
    }

    @Override
    public void snapshotLayer(Target layer, String inertSnapshot) {}

    @Override
    public void releaseLayerSandbox(Target layer) {}

    @Override
    public void abandonLayer(Target layer) {}
}
