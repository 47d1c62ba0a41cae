package dev.pawl.activities.data;

import dev.pawl.activities.sandbox.SandboxFleet;
import dev.pawl.core.sandbox.DataClient;
import dev.pawl.core.sandbox.SandboxHandle;
import dev.pawl.core.sandbox.SidecarException;
import dev.pawl.domain.build.BuildError;
import dev.pawl.domain.build.BuildFailure;
import dev.pawl.domain.build.ErrorCode;
import dev.pawl.domain.project.ProjectRef;
import dev.pawl.domain.project.Wish;
import dev.pawl.e2b.client.E2bException;
import dev.pawl.store.command.Workspaces;
import dev.pawl.store.data.DataOwner;
import dev.pawl.store.data.DataSaves;
import dev.pawl.store.database.Transactions;
import dev.pawl.store.project.Projects;
import dev.pawl.store.sandbox.SandboxRecord;
import dev.pawl.store.sandbox.SandboxRecord.Data;
import dev.pawl.store.sandbox.Sandboxes;
import dev.pawl.workflows.Target;
import dev.pawl.workflows.sandbox.Parting;
import jakarta.inject.Named;
import java.util.List;
import java.util.regex.Pattern;

/** Saves a sandbox's data before it goes, and keeps a sandbox whose data is not saved. */
@Named
public record DataKeeper(
        Sandboxes sandboxes,
        Projects projects,
        Workspaces workspaces,
        Transactions transactions,
        DataSaves saves,
        DataSaver saver,
        DataNotices notices,
        SandboxFleet fleet) {

    private static final Pattern DISK_FULL = Pattern.compile("ENOSPC|No space left|disk is full");

    /** For a workspace, at the end of a step. */
    public void save(Target workspace, SandboxHandle handle) {
        sandboxes
                .held(workspace.sandbox())
                .filter(sandbox -> sandbox.data().isReal())
                .ifPresent(sandbox -> save(workspace.project(), sandbox, handle, false));
    }

    /** A workspace that is worked in may soon hold more than its last save. */
    public void noteUse(SandboxRecord workspace) {
        if (workspace.data() == Data.SAVED) {
            sandboxes.moveData(workspace, Data.LIVE, 0);
        }
    }

    /** Holds visitors, and fails unless the store then has all that the sandbox holds. */
    public void saveAll(Target target, Parting why, SandboxHandle handle) {
        SandboxRecord sandbox = fleet.take(target);
        if (sandbox.data() == Data.ON_TRIAL
                && !saves.latest(DataOwner.of(sandbox)).isComplete()) {
            throw BuildFailure.of(ErrorCode.DATA_NOT_SAVED, "Its last save left files out.");
        }
        if (!sandbox.data().isReal() || sandbox.data() == Data.SAVED) {
            return;
        }
        DataSaver.Outcome outcome = saveEvenOnAFullDisk(target, sandbox, handle, why);
        if (outcome.status() == DataClient.Status.HELD) {
            throw SandboxFleet.lost();
        }
        if (!outcome.left().isEmpty()) {
            throw BuildFailure.of(ErrorCode.DATA_NOT_SAVED, DataNotices.leftOut(outcome.left()));
        }
        if (outcome.status() != DataClient.Status.OLDER_DISK) {
            sandboxes.moveData(fleet.take(target), Data.SAVED, 0);
        }
    }

    /** Whether a sandbox whose data is not saved stays. One that Pawl cannot use is paused, where it costs nothing. */
    public boolean keep(Target target, Parting why, BuildError cause) {
        if (!isInUse(target) || !sandboxes.unsettle(target.sandbox(), target.epoch())) {
            return false;
        }
        SandboxRecord sandbox = fleet.take(target);
        // A restore is the way to give up a sandbox that is beyond repair, and keep the saves.
        boolean isGivenUp = why == Parting.DISCARD
                && saves.rewindAskedFor(DataOwner.of(sandbox)).isPresent();
        if (isGivenUp || !fleet.mayExist(sandbox)) {
            if (why == Parting.HAND_OVER || why == Parting.STOP) {
                notices.lost(sandbox);
            }
            return false;
        }
        String id = target.projectId();
        boolean pauses = why == Parting.STOP || why == Parting.DISCARD;
        transactions.run(id, () -> {
            BuildError error =
                    BuildError.of(ErrorCode.DATA_NOT_SAVED, DataNotices.notSavedText(sandbox, cause.message()));
            notices.notSaved(sandbox, cause.message());
            sandboxes.uncap(sandbox.key());
            if (sandbox.data() == Data.LIVE) {
                sandboxes.moveData(sandbox, Data.UNSAVED, 0);
            }
            if (sandbox.role() == SandboxRecord.Role.WORKSPACE) {
                workspaces.setLastError(id, error);
                workspaces.recordUse(id);
                if (pauses) {
                    workspaces.wish(id, Wish.PAUSE);
                }
            } else {
                projects.setLastError(id, error);
                projects.recordVisit(id);
                if (pauses) {
                    projects.wish(id, Wish.PAUSE);
                }
            }
        });
        return true;
    }

    /** A preview that another has replaced, or that never served, has nothing of worth. */
    public boolean isInUse(Target target) {
        return projects.present(target.projectId())
                .flatMap(project -> sandboxes
                        .held(target.sandbox())
                        .filter(sandbox -> sandbox.role() == SandboxRecord.Role.WORKSPACE
                                || sandbox.key().equals(project.sandbox())))
                .filter(sandbox -> sandbox.access() != null && sandbox.data() != Data.DISCARDED)
                .isPresent();
    }

    private DataSaver.Outcome saveEvenOnAFullDisk(
            Target target, SandboxRecord sandbox, SandboxHandle handle, Parting why) {
        try {
            return reachAndSave(target, sandbox, handle);
        } catch (BuildFailure | SidecarException | E2bException e) {
            if (why == Parting.PAUSE
                    || !DISK_FULL.matcher(String.valueOf(e.getMessage())).find()) {
                throw e;
            }
            handle.shed();
            return reachAndSave(target, sandbox, handle);
        }
    }

    private DataSaver.Outcome reachAndSave(Target target, SandboxRecord sandbox, SandboxHandle handle) {
        if (sandbox.state() == SandboxRecord.State.PAUSED) {
            sandboxes.resumed(target.projectId(), target.sandbox(), target.epoch());
        }
        handle.status(target.epoch(), List.of());
        return save(target.project(), sandbox, handle, true);
    }

    DataSaver.Outcome save(ProjectRef project, SandboxRecord sandbox, SandboxHandle handle, boolean hold) {
        DataSaver.Outcome outcome = saver.save(project, sandbox, handle, hold);
        if (outcome.status() == DataClient.Status.OLDER_DISK) {
            transactions.run(project.id(), () -> {
                sandboxes.moveData(sandbox, Data.ON_TRIAL, 0);
                sandboxes.doubt(sandbox.key(), sandbox.epoch());
                projects.nudge(project.id());
            });
        } else if (!outcome.left().isEmpty()) {
            if (outcome.status() == DataClient.Status.CHANGED) {
                notices.notSaved(sandbox, DataNotices.leftOut(outcome.left()));
            }
        } else if (sandbox.data() == Data.UNSAVED && outcome.status() != DataClient.Status.HELD) {
            sandboxes.moveData(sandbox, Data.LIVE, 0);
        }
        return outcome;
    }
}
