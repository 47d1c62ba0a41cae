package dev.pawl.workflows.sandbox;

import dev.pawl.domain.build.ErrorCode;
import dev.pawl.workflows.Needs;
import dev.pawl.workflows.Target;
import io.temporal.activity.ActivityInterface;

/** What undoes a step that failed, timed out or was cancelled. Each is named Compensate... in the history. */
@ActivityInterface(namePrefix = "Compensate")
public interface Compensations {
    /** Ends a running install, and puts back the live version's files, lockfile and settings. */
    Needs restoreLiveVersion(Target live);

    /** Removes a new sandbox, or whatever a create of unknown outcome left. */
    void releaseNewSandbox(Target target);

    /** Removes a sandbox that could not be repaired, so that a new one takes its place. */
    void discardSandbox(Target target, ErrorCode cause);

    /** Calls off a release, since the data is not saved, and says so. False if there is nothing left to keep. */
    boolean keepSandbox(Target target, Parting why, ErrorCode cause);

    /** Removes a sandbox that would not pause, so that it is not left to bill. */
    void releaseUnpausedSandbox(Target target, ErrorCode cause);
}
