package dev.pawl.workflows.preview;

import dev.pawl.domain.project.ProjectRef;
import dev.pawl.workflows.Target;

/**
 * The next thing that a project needs.
 *
 * @param version the build that the work is about, or else the live version
 * @param live the live version, or 0
 * @param sandbox the key of the sandbox that the work is about, or empty
 * @param sandboxId E2B's id of that sandbox, or empty
 * @param epoch this work's own; the next one is its compensation's
 * @param wish the number of the wish that this work fulfils, or 0
 * @param idleMillis how long until the project has been idle long enough to pause
 */
public record ProjectWork(
        Kind kind,
        ProjectRef project,
        int version,
        int live,
        String sandbox,
        String sandboxId,
        boolean paused,
        long epoch,
        long wish,
        long idleMillis) {

    public enum Kind {
        /** Build in a new sandbox. */
        BUILD,
        /** Build in the sandbox that serves the live version. */
        ITERATE,
        /** Undo a build whose workflow was terminated. */
        ABANDON,
        WAKE,
        RESTART,
        PAUSE,
        /** Pause and resume, which resets the plan's limit on one run. */
        RECYCLE,
        RELEASE,
        /** The project is in the state that was wished for already. */
        NOTHING,
        PURGE,
        WAIT,
        SLEEP
    }

    boolean hasAwakeSandbox() {
        return !sandbox.isEmpty() && !paused;
    }

    public Target trial() {
        return new Target(project, version, sandbox, epoch, Target.Purpose.TRIAL, version);
    }

    Target rollback() {
        return new Target(project, live, sandbox, epoch + 1, Target.Purpose.ROLLBACK, version);
    }

    Target liveFor(Target.Purpose purpose) {
        return new Target(project, live, sandbox, epoch, purpose, 0);
    }

    /** With its own epoch, so that a stalled repeat of the pause cannot touch it. */
    Target wakeAfterPause() {
        return new Target(project, live, sandbox, epoch + 1, Target.Purpose.WAKE, 0);
    }

    /** The pause is the last step of the live version's build. */
    Target lastStep() {
        return new Target(project, live, sandbox, epoch, Target.Purpose.UPKEEP, live);
    }
}
