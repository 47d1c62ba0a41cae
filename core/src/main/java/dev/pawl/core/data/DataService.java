package dev.pawl.core.data;

import com.google.common.collect.Lists;
import com.google.common.primitives.Bytes;
import dev.pawl.core.ProjectLookup;
import dev.pawl.core.SignalRelay;
import dev.pawl.core.memory.Content;
import dev.pawl.core.memory.Held;
import dev.pawl.core.memory.NodeBudget;
import dev.pawl.core.project.ProjectService;
import dev.pawl.core.project.ProjectView;
import dev.pawl.domain.Refusal;
import dev.pawl.domain.data.DataFile;
import dev.pawl.domain.data.DataSave;
import dev.pawl.domain.project.Project;
import dev.pawl.domain.project.ProjectState;
import dev.pawl.domain.project.Wish;
import dev.pawl.domain.version.ProjectPaths;
import dev.pawl.store.command.Workspaces;
import dev.pawl.store.data.DataChunks;
import dev.pawl.store.data.DataOwner;
import dev.pawl.store.data.DataSaves;
import dev.pawl.store.database.Transactions;
import dev.pawl.store.project.Event;
import dev.pawl.store.project.Events;
import dev.pawl.store.project.Projects;
import dev.pawl.store.sandbox.SandboxRecord;
import jakarta.inject.Named;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** An app's saved data, or its workspace's. A read comes from the store, and wakes nothing. */
@Named
public record DataService(
        DataSaves saves,
        DataChunks chunks,
        Projects projects,
        Workspaces workspaces,
        Events events,
        Transactions transactions,
        ProjectLookup lookups,
        ProjectService projectService,
        SignalRelay relay,
        NodeBudget budget) {
    /** A chunk has 256 KiB at most. */
    private static final int CHUNKS_PER_PIECE = Content.PIECE_BYTES / (256 << 10);

    /** A path, and the hashes of its chunks. */
    private static final long HEAP_PER_FILE = 1 << 10;

    /**
     * Which save a call is about.
     *
     * @param sandbox "workspace", or else "preview" or null
     * @param save null for the latest
     */
    public record Address(
            String tenant,
            String project,
            @Nullable String sandbox,
            @Nullable Integer save) {}

    public Held<DataView> list(Address address) {
        DataOwner owner = owner(address);
        DataSave save = save(owner, address.save());
        return budget.hold(address.tenant(), HEAP_PER_FILE * save.fileCount(), () -> view(owner, save));
    }

    private DataView view(DataOwner owner, DataSave save) {
        boolean exists = !save.equals(DataSave.NONE);
        return new DataView(
                exists ? save.number() : null,
                exists ? save.savedAt() : null,
                saves.files(owner, save).stream()
                        .filter(DataFile::isData)
                        .map(file -> new DataView.SavedFile(
                                file.path(), file.size(), Instant.ofEpochMilli(file.modifiedMs())))
                        .toList(),
                save.leftOut(),
                saves.all(owner).stream()
                        .map(each -> new DataView.Save(each.number(), each.savedAt()))
                        .toList());
    }

    /** The caller closes it. */
    public Content read(Address address, String path) {
        DataOwner owner = owner(address);
        return saves.file(owner, save(owner, address.save()), ProjectPaths.normalize(path))
                .filter(DataFile::isData)
                .map(file -> content(address.tenant(), owner, file))
                .orElseThrow(
                        () -> new Refusal(Refusal.Code.FILE_NOT_FOUND, "The saved data has no file " + path + "."));
    }

    /** Restarts the preview with the data of an earlier save. What it has now becomes a save first. */
    public CompletableFuture<ProjectView> restore(String tenant, String name, @Nullable Integer number, Duration wait) {
        if (number == null) {
            throw Refusal.invalid("save is needed. GET ~/data lists those that are kept.");
        }
        Project project = lookups.project(tenant, name);
        DataOwner owner = new DataOwner(project.id(), SandboxRecord.Role.PREVIEW);
        long lastEvent = events.lastId(project.id());
        return projectService
                .wish(project, Wish.RESTART, wait, () -> {
                    if (!saves.latest(owner).isComplete()) {
                        throw Refusal.invalid(
                                "Some of the app's files are in no save, and a restore would destroy them.");
                    }
                    saves.askToRewind(project.id(), save(owner, number).number());
                })
                .thenApply(view -> {
                    if (saves.rewindAskedFor(owner).isEmpty() && !wasRestoredAfter(project, lastEvent)) {
                        throw new Refusal(
                                Refusal.Code.PREVIEW_UNAVAILABLE,
                                "Save " + number
                                        + " was not restored, since the data that it would replace could not be saved.");
                    }
                    return view;
                });
    }

    /** Removes every save, and the sandbox that has the data. A preview that was running starts afresh. */
    public void reset(Address address) {
        DataOwner owner = owner(address);
        String id = owner.projectId();
        transactions.run(id, () -> {
            boolean isPreview = owner.role() == SandboxRecord.Role.PREVIEW;
            boolean wakes = projects.present(id)
                    .filter(project -> project.liveVersion() != null
                            && project.state() != ProjectState.PAUSED
                            && project.state() != ProjectState.STOPPED)
                    .isPresent();
            if (!isPreview) {
                workspaces.wish(id, Wish.STOP);
            } else if (wakes) {
                projects.wish(id, Wish.WAKE);
            }
            saves.reset(owner);
            events.notice(
                    id, Event.Notice.DATA_RESET, "The " + (isPreview ? "app" : "workspace") + "'s data was reset.");
        });
        relay.wake();
    }

    private boolean wasRestoredAfter(Project project, long event) {
        return events.after(project.id(), event, null, Event.Type.NOTICE, 100).stream()
                .anyMatch(notice -> notice.data().contains(Event.Notice.DATA_RESTORED.name()));
    }

    private Content content(String tenant, DataOwner owner, DataFile file) {
        List<List<String>> pieces = Lists.partition(file.chunks(), CHUNKS_PER_PIECE);
        return new Content(budget, tenant, file.size(), pieces.size(), piece -> {
            List<byte[]> parts = new ArrayList<>();
            chunks.read(owner, file.path(), pieces.get(piece), parts::add);
            return Bytes.concat(parts.toArray(byte[][]::new));
        });
    }

    private DataOwner owner(Address address) {
        SandboxRecord.Role role = switch (address.sandbox()) {
            case null -> SandboxRecord.Role.PREVIEW;
            case "preview" -> SandboxRecord.Role.PREVIEW;
            case "workspace" -> SandboxRecord.Role.WORKSPACE;
            default -> throw Refusal.invalid("sandbox is preview or workspace.");
        };
        return new DataOwner(
                lookups.project(address.tenant(), address.project()).id(), role);
    }

    private DataSave save(DataOwner owner, @Nullable Integer number) {
        return number == null
                ? saves.latest(owner)
                : saves.get(owner, number)
                        .orElseThrow(() -> new Refusal(
                                Refusal.Code.NOT_FOUND, "Save " + number + " is not among those that are kept."));
    }
}
