package dev.pawl.workflows.layer;

import dev.pawl.workflows.Target;
import io.temporal.activity.ActivityInterface;
import io.temporal.activity.ActivityMethod;

/** Makes a layer. The target's sandbox is the layer's id, and its project is only the one that asked. */
@ActivityInterface
public interface LayerSteps {
    /** The id of a layer to make for the dependencies that a new sandbox just installed, or else empty. */
    String requestLayer(Target installed);

    void createLayerSandbox(Target layer);

    /** Installs with no package's scripts, and gives the id of a snapshot of that; empty if the installer cannot. */
    String snapshotInertLayer(Target layer);

    /** Finishes the install, snapshots it, and offers the layer to builds. */
    void snapshotLayer(Target layer, String inertSnapshot);

    void releaseLayerSandbox(Target layer);

    /** Cleanup removes any snapshot that was taken. */
    @ActivityMethod(name = "CompensateAbandonLayer")
    void abandonLayer(Target layer);
}
