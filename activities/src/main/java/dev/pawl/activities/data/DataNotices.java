package dev.pawl.activities.data;

import dev.pawl.activities.recipe.RecipeCache;
import dev.pawl.core.Texts;
import dev.pawl.domain.Limits;
import dev.pawl.domain.build.Warning;
import dev.pawl.domain.data.DataFile;
import dev.pawl.domain.data.DataSave;
import dev.pawl.store.build.BuildProgress;
import dev.pawl.store.data.DataOwner;
import dev.pawl.store.data.DataSaves;
import dev.pawl.store.project.Event;
import dev.pawl.store.project.Events;
import dev.pawl.store.sandbox.SandboxRecord;
import dev.pawl.workflows.Target;
import jakarta.inject.Named;
import java.util.List;

/** Tells a project's caller what became of its data. */
@Named
public record DataNotices(Events events, DataSaves saves, BuildProgress progress, RecipeCache recipes) {

    /** A sentence for a notice about a sandbox that is replaced. Empty if there is no data. */
    public String whatIsRestored(DataOwner owner) {
        DataSave save = saves.latest(owner);
        return saves.files(owner, save).stream().anyMatch(DataFile::isData)
                ? " Its data is as it was saved at " + save.savedAt() + "."
                : "";
    }

    void lost(SandboxRecord sandbox) {
        events.noticeUnlessRecent(
                sandbox.projectId(),
                Event.Notice.SANDBOX_LOST,
                "The sandbox disappeared before its last save." + whatIsRestored(DataOwner.of(sandbox)));
    }

    public void notSaved(SandboxRecord sandbox, String reason) {
        events.noticeUnlessRecent(sandbox.projectId(), Event.Notice.DATA_NOT_SAVED, notSavedText(sandbox, reason));
    }

    public static String notSavedText(SandboxRecord sandbox, String reason) {
        boolean isPreview = sandbox.role() == SandboxRecord.Role.PREVIEW;
        return "Not all of the %s data is saved, so its sandbox is kept. %s To give that data up, call DELETE ~/data%s."
                .formatted(isPreview ? "app's" : "workspace's", reason, isPreview ? "" : "?sandbox=workspace");
    }

    static String leftOut(List<String> paths) {
        return "These cannot be read, or do not fit in %d MiB and %d files: %s."
                .formatted(Limits.DATA_BYTES >> 20, Limits.DATA_FILES, Texts.firstFew(paths));
    }

    /** Also keeps the save that has the app's copies. */
    void overwritten(Target target, DataOwner owner, DataSave save, List<DataFile> files) {
        List<String> paths =
                files.stream().filter(DataFile::isData).map(DataFile::path).toList();
        if (!paths.isEmpty()) {
            saves.keep(owner, save, DataSaves.KeptFor.REPLACED);
            warn(
                    target,
                    Warning.Code.DATA_REPLACED,
                    "This version writes over what the app had changed: %s. The app's copies are in save %d: GET ~/data/{path}?save=%2$d."
                            .formatted(Texts.firstFew(paths), save.number()));
        }
    }

    void warn(Target target, Warning.Code code, String message) {
        if (target.purpose() == Target.Purpose.TRIAL) {
            progress.warn(
                    target.projectId(),
                    target.build(),
                    List.of(new Warning(code, recipes.mask(target).apply(message))));
        }
    }
}
