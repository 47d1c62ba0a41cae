package dev.pawl.activities.data;

import dev.pawl.activities.sandbox.SandboxFleet;
import dev.pawl.domain.data.DataFile;
import dev.pawl.domain.data.DataSave;
import dev.pawl.domain.project.Project;
import dev.pawl.store.data.DataOwner;
import dev.pawl.store.data.DataSaves;
import dev.pawl.store.database.Transactions;
import dev.pawl.store.project.Event;
import dev.pawl.store.project.Events;
import dev.pawl.store.project.Projects;
import dev.pawl.store.sandbox.SandboxRecord;
import dev.pawl.store.sandbox.Sandboxes;
import dev.pawl.store.version.Tree;
import dev.pawl.store.version.Trees;
import dev.pawl.workflows.Target;
import jakarta.inject.Named;
import java.time.Instant;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/** Makes an earlier save the latest again. The one that it follows is kept, so that nothing is lost by it. */
@Named
public record DataRewinds(
        Transactions transactions,
        Projects projects,
        Sandboxes sandboxes,
        Trees trees,
        DataSaves saves,
        Events events) {

    /**
     * For a version that is taken back. Its migration is undone too, unless visitors have added to the data.
     *
     * @return a sentence for the notice, or nothing if the version changed no data
     */
    public String afterWithdrawal(Target withdrawn, Instant wentLiveAt) {
        SandboxRecord sandbox = sandboxes.held(withdrawn.sandbox()).orElseThrow(SandboxFleet::lost);
        DataOwner owner = DataOwner.of(sandbox);
        DataSave latest = saves.latest(owner);
        DataSave checkpoint = saves.all(owner).stream()
                .filter(save -> save.version() < withdrawn.version())
                .findFirst()
                .orElse(DataSave.NONE);
        List<DataFile> files =
                saves.files(owner, latest).stream().filter(DataFile::isData).toList();
        if (checkpoint.equals(latest) || (files.isEmpty() && checkpoint.fileCount() == 0)) {
            return "";
        }
        Set<String> paths = files.stream().map(DataFile::database).collect(Collectors.toSet());
        boolean isUntouched = files.stream().allMatch(file -> file.modifiedMs() < wentLiveAt.toEpochMilli())
                && saves.files(owner, checkpoint).stream()
                        .filter(DataFile::isData)
                        .map(DataFile::database)
                        .allMatch(paths::contains);
        if (isUntouched && latest.isComplete() && sandbox.data() != SandboxRecord.Data.UNSAVED) {
            saves.askToRewind(owner.projectId(), checkpoint.number());
            return " The data goes back with it.";
        }
        saves.keep(owner, checkpoint, DataSaves.KeptFor.REPLACED);
        return " The data stays as it is, since visitors may have changed it."
                + (checkpoint.fileCount() == 0
                        ? ""
                        : " POST ~/data/restore can bring back save " + checkpoint.number() + ", from before it.");
    }

    /** Call it when the sandbox has just been saved. One that has more than its save cannot be rewound. */
    boolean isDue(SandboxRecord sandbox) {
        if (saves.rewindAskedFor(DataOwner.of(sandbox)).isEmpty()) {
            return false;
        }
        boolean isSafe = saves.latest(DataOwner.of(sandbox)).isComplete();
        if (!isSafe) {
            callOff(sandbox);
        }
        return isSafe;
    }

    void callOff(SandboxRecord sandbox) {
        saves.rewindAskedFor(DataOwner.of(sandbox)).ifPresent(number -> {
            saves.askToRewind(sandbox.projectId(), null);
            events.notice(
                    sandbox.projectId(),
                    Event.Notice.DATA_NOT_SAVED,
                    "Save " + number + " was not restored, since the data that it would replace could not be saved.");
        });
    }

    /** For a sandbox that does not have the real data. It does nothing unless a rewind was asked for. */
    void carryOut(Target target, SandboxRecord sandbox) {
        DataOwner owner = DataOwner.of(sandbox);
        if (!isDue(sandbox)) {
            return;
        }
        transactions.run(
                owner.projectId(),
                () -> saves.rewindAskedFor(owner).ifPresent(number -> {
                    if (sandboxes
                            .held(sandbox.key())
                            .filter(now ->
                                    now.epoch() == target.epoch() && !now.data().isReal())
                            .isEmpty()) {
                        throw SandboxFleet.lost();
                    }
                    int live = projects.byId(owner.projectId())
                            .map(Project::liveVersion)
                            .orElse(0);
                    DataSave latest = saves.latest(owner);
                    saves.rewind(owner, live, filesOf(owner, number, latest, live, trees.at(target.project(), live)));
                    events.notice(
                            owner.projectId(),
                            Event.Notice.DATA_RESTORED,
                            "The app's data is as it was %s. Save %d has it as it was until now."
                                    .formatted(number == 0 ? "at first" : "in save " + number, latest.number()));
                }));
    }

    /** The data takes the place of whatever the live version has there. What installs made stays the live version's. */
    private Collection<DataFile> filesOf(DataOwner owner, int number, DataSave latest, int live, Tree tree) {
        Map<String, DataFile> files = new HashMap<>();
        DataSave wanted = saves.get(owner, number).orElse(DataSave.NONE);
        for (DataFile file : saves.files(owner, wanted)) {
            files.put(
                    file.path(),
                    file.isData() ? file.inPlaceOf(tree.hash(file.path()).orElse(null)) : file);
        }
        if (latest.version() <= live) {
            saves.files(owner, latest).stream()
                    .filter(DataFile::generated)
                    .forEach(file -> files.merge(file.path(), file, (old, now) -> old.isData() ? old : now));
        }
        return files.values();
    }
}
