package dev.pawl.workflows.sandbox;

import dev.pawl.workflows.Target;
import io.temporal.activity.ActivityInterface;

/** The life of a sandbox. */
@ActivityInterface
public interface SandboxSteps {
    /** Gives E2B's id of the sandbox. */
    String createSandbox(Target target);

    void resumeSandbox(Target target);

    /** Holds visitors, and fails unless the store then has all of the sandbox's data. */
    void saveData(Target target, Parting why);

    void pauseSandbox(Target target);

    void releaseSandbox(Target target);

    /** Stores the server's log and renews the sandbox's lifetime, until it sleeps or needs the workflow. */
    void watchSandbox(Target target);
}
