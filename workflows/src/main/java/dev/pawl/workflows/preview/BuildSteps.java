package dev.pawl.workflows.preview;

import dev.pawl.workflows.Needs;
import dev.pawl.workflows.Target;
import io.temporal.activity.ActivityInterface;

/** The steps that bring a sandbox to a version. Each may run twice, or late, with no harm. */
@ActivityInterface
public interface BuildSteps {
    /** Holds visitors, saves the data, and writes the difference between what the sandbox holds and the version. */
    Needs writeFiles(Target target);

    void install(Target target);

    /** Puts the saved data in place if the sandbox lacks it, and starts the server. */
    void start(Target target);

    /** Checks the version in a browser. */
    void preview(Target target, Needs needs);

    /** Confirms that an unchanged server still answers through E2B's proxy. */
    void confirm(Target target);

    /** Makes a version that passed live, and lets visitors in. False if its build has ended otherwise. */
    boolean promote(Target trial);

    /** Lets visitors back in to the live version. */
    void serve(Target live);
}
