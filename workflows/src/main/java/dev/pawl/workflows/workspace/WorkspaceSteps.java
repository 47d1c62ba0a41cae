package dev.pawl.workflows.workspace;

import dev.pawl.workflows.Target;
import io.temporal.activity.ActivityInterface;

/** The steps in a workspace. Each may run twice, or late, with no harm. A command of 0 means none. */
@ActivityInterface
public interface WorkspaceSteps {
    /** The version that the workspace holds, whether its dependencies are yet to be installed, and whether it has or had services. */
    record Held(int version, boolean install, boolean services) {
        /** The same workspace, at the version that it holds. */
        public Target of(Target workspace) {
            return new Target(
                    workspace.project(), version, workspace.sandbox(), workspace.epoch(), workspace.purpose(), 0);
        }
    }

    /** Saves what is unsaved, and then writes head and the attachments. */
    Held prepareWorkspace(Target workspace, int command);

    /** An install that fails is noted, and fails nothing: a command may be what mends it. */
    void installInWorkspace(Target workspace, int command);

    void startServices(Target workspace);

    /** Starts the command unless it was ever started, and stores its output until it exits. */
    void runCommand(Target workspace, int command);

    /** Makes a version of the changes to the source, and stores the artifacts. */
    void saveWorkspace(Target workspace, int command);

    /** Tends the workspace each minute. Returns when other work has it, or when it needs more than that. */
    void watchWorkspace(Target workspace);

    void renewWorkspace(Target workspace);
}
