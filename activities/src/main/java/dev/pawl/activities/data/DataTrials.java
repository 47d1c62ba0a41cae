package dev.pawl.activities.data;

import com.google.common.collect.Sets;
import dev.pawl.activities.sandbox.SandboxFleet;
import dev.pawl.core.sandbox.DataClient;
import dev.pawl.core.sandbox.SandboxHandle;
import dev.pawl.core.sandbox.SidecarException;
import dev.pawl.domain.build.BuildFailure;
import dev.pawl.domain.build.ErrorCode;
import dev.pawl.domain.build.SandboxMarker;
import dev.pawl.domain.build.Warning;
import dev.pawl.domain.data.DataFile;
import dev.pawl.domain.data.DataSave;
import dev.pawl.domain.version.FileChange;
import dev.pawl.domain.version.ProjectPaths;
import dev.pawl.e2b.client.E2bException;
import dev.pawl.store.build.Builds;
import dev.pawl.store.data.DataOwner;
import dev.pawl.store.data.DataSaves;
import dev.pawl.store.database.Transactions;
import dev.pawl.store.project.Projects;
import dev.pawl.store.sandbox.SandboxRecord;
import dev.pawl.store.sandbox.SandboxRecord.Data;
import dev.pawl.store.sandbox.Sandboxes;
import dev.pawl.store.version.Trees;
import dev.pawl.workflows.Target;
import jakarta.inject.Named;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Makes a trial a transaction. Its checkpoint is a save. From then on the sandbox's data is only a copy, which becomes
 * the real data if the version is served, and is put back from the save for any other work.
 */
@Named
public record DataTrials(
        Sandboxes sandboxes,
        Projects projects,
        Transactions transactions,
        Trees trees,
        Builds builds,
        DataSaves saves,
        DataSaver saver,
        DataRewinds rewinds,
        DataNotices notices) {

    /**
     * What the data asks of a write.
     *
     * @param rewritten paths that a failed version may have changed, to be written again if they are source
     * @param spared the app's data, which stays whatever the version has under that name
     * @param removed the logs of databases that the version writes over
     */
    public record Demands(boolean restart, List<String> rewritten, Set<String> spared, List<String> removed) {
        static final Demands NONE = new Demands(false, List.of(), Set.of(), List.of());
    }

    /** Holds visitors, and readies a preview's data for a write of these changes. */
    public Demands beforeWrite(
            Target target,
            SandboxRecord sandbox,
            SandboxHandle handle,
            SandboxMarker marker,
            List<FileChange> changes) {
        if (marker.newest() == 0) {
            // A new sandbox has no visitors, and its sidecar is still starting. An old one has lost its disk.
            if (sandbox.data().isReal()) {
                sandboxes.moveData(sandbox, Data.NONE, SandboxRecord.NO_WORK);
            }
            return Demands.NONE;
        }
        if (sandbox.data().isReal()) {
            return checkpoint(target, sandbox, handle, changes);
        }
        if (sandbox.data() == Data.ON_TRIAL && sandbox.needsItsDataFor(target.epoch())) {
            return undo(target, sandbox, handle);
        }
        handle.sidecar().hold(target.epoch());
        return sandbox.data() == Data.ON_TRIAL ? makeWay(target, sandbox, changes) : Demands.NONE;
    }

    private Demands checkpoint(Target target, SandboxRecord sandbox, SandboxHandle handle, List<FileChange> changes) {
        boolean isTrial = target.purpose() == Target.Purpose.TRIAL;
        DataSaver.Outcome outcome;
        try {
            outcome = saver.save(target.project(), sandbox, handle, true);
        } catch (SidecarException | E2bException e) {
            if (isTrial || !changes.isEmpty()) {
                throw e;
            }
            // The live version wakes even so, since that puts nothing at risk.
            handle.sidecar().hold(target.epoch());
            sandboxes.moveData(sandbox, Data.UNSAVED, 0);
            rewinds.callOff(sandbox);
            return Demands.NONE;
        }
        if (outcome.status() == DataClient.Status.HELD) {
            return Demands.NONE;
        }
        if (outcome.status() == DataClient.Status.OLDER_DISK || rewinds.isDue(sandbox)) {
            if (!sandboxes.moveData(sandbox, Data.ON_TRIAL, SandboxRecord.NO_WORK)) {
                throw SandboxFleet.lost();
            }
            return undo(target, sandbox, handle);
        }
        if (!outcome.left().isEmpty()) {
            refuseToOverwrite(outcome.left(), changes);
            notices.warn(
                    target,
                    Warning.Code.DATA_NOT_SAVED,
                    "A rollback cannot bring back all of the app's data. " + DataNotices.leftOut(outcome.left()));
        }
        if (isTrial) {
            transactions.run(target.projectId(), () -> {
                // A stalled worker's repeat may come after the promotion.
                if (projects.isLive(target.projectId(), target.version())
                        || !sandboxes.moveData(sandbox, Data.ON_TRIAL, target.epoch())) {
                    throw SandboxFleet.lost();
                }
                saves.keep(DataOwner.of(sandbox), outcome.save(), DataSaves.KeptFor.EDIT);
            });
        }
        return makeWay(target, sandbox, changes);
    }

    /** The server goes on running if the data is still as it was saved. */
    private Demands undo(Target target, SandboxRecord sandbox, SandboxHandle handle) {
        rewinds.carryOut(target, sandbox);
        DataSave save = saves.latest(DataOwner.of(sandbox));
        DataClient.Captured found = saver.compare(target.project(), sandbox, handle, save, true);
        if (found.status() == DataClient.Status.SAME
                && (hasHadItsVerdict(target) || save.fileCount() == 0)
                && target.purpose() != Target.Purpose.TRIAL) {
            return Demands.NONE;
        }
        if (found.status() == DataClient.Status.OLDER_DISK) {
            found = saver.compare(target.project(), sandbox, handle, DataSave.NONE, true);
        }
        List<String> dropped =
                Overwrites.of(saves.files(DataOwner.of(sandbox), save), trees.at(target.project(), target.version()))
                        .stream()
                        .filter(DataFile::isData)
                        .map(DataFile::path)
                        .toList();
        return new Demands(
                true,
                Stream.concat(found.changed().stream().map(DataFile::path), dropped.stream())
                        .toList(),
                Set.of(),
                dropped);
    }

    /** The server of a trial that was cut short may be about to migrate the data. */
    private boolean hasHadItsVerdict(Target rollback) {
        return builds.get(rollback.projectId(), rollback.build())
                .filter(build -> !build.findings().errors().isEmpty())
                .isPresent();
    }

    /** An edit wins over the app's copy of a file. A delete does not, nor does a return to an earlier version. */
    private Demands makeWay(Target target, SandboxRecord sandbox, List<FileChange> changes) {
        if (changes.isEmpty()) {
            return Demands.NONE;
        }
        DataOwner owner = DataOwner.of(sandbox);
        DataSave save = saves.latest(owner);
        List<DataFile> data =
                saves.files(owner, save).stream().filter(DataFile::isData).toList();
        List<DataFile> overwritten = Overwrites.of(data, trees.at(target.project(), target.version()));
        notices.overwritten(target, owner, save, overwritten);
        if (target.purpose() != Target.Purpose.TRIAL) {
            return new Demands(false, List.of(), paths(data), List.of());
        }
        return new Demands(
                !overwritten.isEmpty(),
                List.of(),
                Sets.difference(paths(data), paths(overwritten)),
                overwritten.stream()
                        .filter(file -> !file.path().equals(file.database()))
                        .map(DataFile::path)
                        .toList());
    }

    private static Set<String> paths(List<DataFile> files) {
        return files.stream().map(DataFile::path).collect(Collectors.toSet());
    }

    private static void refuseToOverwrite(List<String> unsaved, List<FileChange> changes) {
        Set<String> touched = changes.stream().map(FileChange::path).collect(Collectors.toSet());
        List<String> atRisk = unsaved.stream()
                .filter(path -> touched.contains(path)
                        || ProjectPaths.folders(path).stream().anyMatch(touched::contains))
                .toList();
        if (!atRisk.isEmpty()) {
            throw BuildFailure.of(
                    ErrorCode.DATA_NOT_SAVED,
                    "The edit would write over data of which there is no copy. " + DataNotices.leftOut(atRisk));
        }
    }
}
