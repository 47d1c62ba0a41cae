package dev.pawl.workflows.layer;

import dev.pawl.workflows.Target;
import io.temporal.activity.ActivityInterface;
import io.temporal.activity.ActivityMethod;

/** The steps in the histories of 0.1.0, which kept dependencies in snapshots. Cleanup removes whatever they made. */
@ActivityInterface
public interface LayerSteps {
    String requestLayer(Target installed);

    void createLayerSandbox(Target layer);

    String snapshotInertLayer(Target layer);

    void snapshotLayer(Target layer, String inertSnapshot);

    void releaseLayerSandbox(Target layer);

    @ActivityMethod(name = "CompensateAbandonLayer")
    void abandonLayer(Target layer);
}
