package dev.pawl.workflows.workspace;

import dev.pawl.workflows.Target;

/**
 * The next thing that a project's workspace needs.
 *
 * @param target head, and the workspace's sandbox if it has one
 * @param unsaved whether the sandbox may hold changes that are in no version
 * @param command the command that the work is about, or 0
 * @param wish the number of the wish that this work fulfils, or 0
 * @param waitMillis how long nothing needs a look
 */
public record WorkspaceWork(
        Kind kind, Target target, boolean paused, boolean unsaved, int command, long wish, long waitMillis) {
    public enum Kind {
        RUN,
        /** Follow a command that has begun, and whose workflow was terminated. */
        FOLLOW,
        /** Save the edits that were made through services, and bring the workspace and them up to date. */
        TEND,
        /** Pause and resume, which resets the plan's limit on one run. */
        RECYCLE,
        PAUSE,
        /** Save what is unsaved, and remove the sandbox. */
        STOP,
        /** The workspace is in the state that was wished for already. */
        NOTHING,
        WAIT,
        /** Wait, while a watcher saves the edits that are made through services. */
        WATCH,
        SLEEP
    }
}
