package dev.pawl.workflows.workspace;

import dev.pawl.workflows.Target;
import io.temporal.activity.ActivityInterface;

/** The steps in a workspace. Each may run twice, or late, with no harm. A command of 0 means none. */
@ActivityInterface
public interface WorkspaceSteps {
    /** The version that the workspace holds, whether its dependencies are yet to be installed, and whether it has or had services. */
    record Held(int version, boolean install, boolean services) {}

    /** Saves what is unsaved, and then writes head and the attachments. */
    Held prepareWorkspace(Target workspace, int command);

    /** An install that fails is noted, and fails nothing: a command may be what mends it. */
    void installInWorkspace(Target workspace, int command);

    void startServices(Target workspace);

    /** Starts the command unless it was ever started, and stores its output until it exits. */
    void runCommand(Target workspace, int command);

    /** Makes a version of the changes to the source, and stores the artifacts. */
    void saveWorkspace(Target workspace, int command);

    void renewWorkspace(Target workspace);
}
