package dev.pawl.activities.data;

import dev.pawl.activities.recipe.RecipeCache;
import dev.pawl.activities.sandbox.SandboxFleet;
import dev.pawl.core.sandbox.DataClient;
import dev.pawl.core.sandbox.SandboxHandle;
import dev.pawl.domain.build.Recipe;
import dev.pawl.domain.data.DataFile;
import dev.pawl.domain.data.DataSave;
import dev.pawl.domain.project.Project;
import dev.pawl.store.data.DataChunks;
import dev.pawl.store.data.DataOwner;
import dev.pawl.store.data.DataSaves;
import dev.pawl.store.project.Projects;
import dev.pawl.store.sandbox.SandboxRecord;
import dev.pawl.store.sandbox.SandboxRecord.Data;
import dev.pawl.store.sandbox.Sandboxes;
import dev.pawl.store.version.Trees;
import dev.pawl.workflows.Target;
import jakarta.inject.Named;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Gives a sandbox the store's last save: a new one its data, and a used one its checkpoint. */
@Named
public record DataRestorer(
        Sandboxes sandboxes,
        Projects projects,
        Trees trees,
        RecipeCache recipes,
        DataSaves saves,
        DataChunks chunks,
        DataSaver saver,
        DataRewinds rewinds,
        DataNotices notices) {

    /**
     * Install scripts that the data has not been through may migrate it, so they find it in place and their work stays.
     * The others have had their turn, and could only seed it anew, so the save is put back after them.
     */
    public void beforeInstall(Target target, SandboxHandle handle) {
        SandboxRecord sandbox = sandboxes.held(target.sandbox()).orElseThrow(SandboxFleet::lost);
        DataSave save = saves.latest(DataOwner.of(sandbox));
        if (save.fileCount() == 0 || sandbox.epoch() != target.epoch()) {
            return;
        }
        boolean mayMigrate = !installScripts(target, save.version()).equals(installScripts(target, target.version()));
        // Otherwise visitors are still writing in the sandbox that this one will replace.
        boolean isAlone =
                projects.byId(target.projectId()).map(Project::sandbox).isEmpty();
        if (mayMigrate && isAlone) {
            restore(target, handle);
        } else if (!mayMigrate && sandbox.data() == Data.ON_TRIAL) {
            sandboxes.moveData(sandbox, Data.ON_TRIAL, SandboxRecord.NO_WORK);
        }
    }

    private Optional<String> installScripts(Target target, int version) {
        return Optional.ofNullable(
                        recipes.of(target.project(), version).recipe().install())
                .map(Recipe.Install::ownScripts);
    }

    /** Gives a sandbox the store's last save, unless it has what this work needs. Its server must be stopped. */
    public void restore(Target target, SandboxHandle handle) {
        SandboxRecord sandbox = sandboxes.held(target.sandbox()).orElseThrow(SandboxFleet::lost);
        if (sandbox.epoch() != target.epoch() || !sandbox.needsItsDataFor(target.epoch())) {
            return;
        }
        DataOwner owner = DataOwner.of(sandbox);
        boolean isNew = sandbox.data() == Data.NONE;
        if (isNew) {
            rewinds.carryOut(target, sandbox);
        }
        DataSave save = saves.latest(owner);
        if (isNew ? save.fileCount() > 0 || !save.isComplete() : differs(target, sandbox, handle, save)) {
            send(target, sandbox, handle, save);
        }
        if (target.purpose() == Target.Purpose.TRIAL) {
            saves.keep(owner, save, DataSaves.KeptFor.EDIT);
        }
        sandboxes.moveData(
                sandbox, sandbox.role() == SandboxRecord.Role.WORKSPACE ? Data.LIVE : Data.ON_TRIAL, target.epoch());
    }

    private boolean differs(Target target, SandboxRecord sandbox, SandboxHandle handle, DataSave save) {
        if (sandbox.role() == SandboxRecord.Role.WORKSPACE) {
            return true;
        }
        handle.sidecar().stopServices();
        return saver.compare(target.project(), sandbox, handle, save, true).status() != DataClient.Status.SAME;
    }

    private void send(Target target, SandboxRecord sandbox, SandboxHandle handle, DataSave save) {
        DataOwner owner = DataOwner.of(sandbox);
        boolean isNew = sandbox.data() == Data.NONE;
        List<DataFile> files = saves.files(owner, save);
        List<DataFile> overwritten = Overwrites.of(files, trees.at(target.project(), target.version()));
        notices.overwritten(target, owner, save, overwritten);
        DataClient.Into into = owner.role() == SandboxRecord.Role.WORKSPACE
                ? DataClient.Into.WORKSPACE
                : isNew ? DataClient.Into.NEW_PREVIEW : DataClient.Into.USED_PREVIEW;
        // A preview's install has just made its own. A workspace has only those that a service may have written.
        boolean skipsGenerated = into == DataClient.Into.NEW_PREVIEW || target.purpose() == Target.Purpose.TRIAL;
        Set<String> skipped = Stream.concat(
                        overwritten.stream(), files.stream().filter(file -> skipsGenerated && file.generated()))
                .map(DataFile::path)
                .collect(Collectors.toSet());
        DataClient.Restoring restoring =
                handle.data(target.epoch()).restore(save, saver.rules(target.project(), sandbox), files, skipped, into);
        Map<String, List<String>> lacking = isNew
                ? files.stream()
                        .filter(file -> !skipped.contains(file.path()))
                        .collect(Collectors.toMap(DataFile::path, DataFile::chunks))
                : restoring.lacking();
        lacking.forEach((path, hashes) -> chunks.read(owner, path, hashes, restoring::send));
        restoring.finish();
    }
}
