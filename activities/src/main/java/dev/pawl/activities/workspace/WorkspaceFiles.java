package dev.pawl.activities.workspace;

import dev.pawl.activities.data.DataRestorer;
import dev.pawl.activities.recipe.RecipeCache;
import dev.pawl.activities.sandbox.FileWriter;
import dev.pawl.activities.sandbox.SandboxFleet;
import dev.pawl.activities.sandbox.ServiceKeeper;
import dev.pawl.core.sandbox.SandboxHandle;
import dev.pawl.core.sandbox.StagedFiles;
import dev.pawl.core.sandbox.WorkspaceClient;
import dev.pawl.core.secrets.WithheldValues;
import dev.pawl.domain.Hashes;
import dev.pawl.domain.Limits;
import dev.pawl.domain.build.BuildError;
import dev.pawl.domain.build.BuildFailure;
import dev.pawl.domain.build.ErrorCode;
import dev.pawl.domain.build.Plan;
import dev.pawl.domain.build.Recipe;
import dev.pawl.domain.build.SandboxMarker;
import dev.pawl.domain.command.Artifact;
import dev.pawl.domain.command.Attachment;
import dev.pawl.domain.data.DataSave;
import dev.pawl.domain.project.Project;
import dev.pawl.domain.project.ProjectRef;
import dev.pawl.domain.version.FileChange;
import dev.pawl.domain.version.FileEntry;
import dev.pawl.e2b.client.E2bException;
import dev.pawl.store.command.Artifacts;
import dev.pawl.store.command.Attachments;
import dev.pawl.store.command.Workspace;
import dev.pawl.store.command.Workspaces;
import dev.pawl.store.data.DataOwner;
import dev.pawl.store.data.DataSaves;
import dev.pawl.store.database.Transactions;
import dev.pawl.store.project.Projects;
import dev.pawl.store.sandbox.SandboxRecord;
import dev.pawl.store.sandbox.Sandboxes;
import dev.pawl.store.version.Trees;
import dev.pawl.workflows.Target;
import dev.pawl.workflows.workspace.WorkspaceSteps;
import jakarta.inject.Named;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Keeps a workspace's files and the store in step. What the workspace has changed is always saved before any write. */
@Named
record WorkspaceFiles(
        Workspaces workspaces,
        Transactions transactions,
        Sandboxes sandboxes,
        Projects projects,
        Trees trees,
        Attachments attachments,
        Artifacts artifacts,
        RecipeCache recipes,
        FileWriter writer,
        WorkspaceInstalls installs,
        ServiceKeeper services,
        DataSaves saves,
        DataRestorer data,
        WorkspaceMerge merge) {
    private static final int ARTIFACTS_AT_ONCE = 1000;

    /** Whatever it finds was not made by the command that is about to run. */
    WorkspaceSteps.Held prepare(Target workspace, int command, SandboxHandle handle, boolean spareEdits) {
        String id = workspace.projectId();
        Found found = take(workspace, 0, handle);
        // An edit during the install would be taken for the install's own.
        if (needsInstall(found, command) && services.shutOutVisitors(workspace, handle)) {
            found = take(workspace, 0, handle);
        }
        Target head = found.head();
        Optional<BuildError> unreadable = recipes.whyNotInstallable(head.project(), head.version());
        unreadable.ifPresent(error -> installs.warn(head, command, error));
        boolean installing = needsInstall(found, command);
        write(found, handle, spareEdits, plan(found).wipe() && unreadable.isEmpty(), installing);
        attach(id, handle.workspace(workspace.epoch()), found.attachments());
        workspaces.setUnsaved(id, workspace.sandbox());
        boolean hasServices = !recipes.settings(head.project(), head.version())
                        .servicesOf(false)
                        .isEmpty()
                || workspaces.get(id).map(Workspace::tended).isPresent();
        return new WorkspaceSteps.Held(head.version(), installing, hasServices);
    }

    /** The first scan after an install notes what it wrote, which may hold secrets and is nobody's change. */
    void scan(Target workspace, SandboxHandle handle) {
        take(workspace, 0, handle);
    }

    /**
     * Also moves the workspace on to head, so that what was just saved is not taken for a change again. With no
     * command, the workspace is about to sleep.
     */
    int save(Target workspace, int command, SandboxHandle handle, boolean spareEdits) {
        String id = workspace.projectId();
        if (command == 0) {
            services.shutOutVisitors(workspace, handle);
        }
        Found found = take(workspace, command, handle);
        transactions.run(id, () -> {
            if (!sandboxes.unsettle(workspace.sandbox(), workspace.epoch())) {
                throw SandboxFleet.lost();
            }
            workspaces.saved(id);
        });
        write(found, handle, spareEdits, false, false);
        return found.head().version();
    }

    /** A save may have brought the lockfile of older dependencies, which the install then notes. */
    private boolean needsInstall(Found found, int command) {
        Recipe.Install install = recipes.recipe(found.head()).install();
        int from = found.marker().oldest();
        return install != null
                && (plan(found).install()
                        || from == 0
                        || !install.equals(recipes.ofWorkspace(found.head().project(), from)
                                .recipe()
                                .install()))
                && !installs.failedBefore(found.head(), command, install);
    }

    private Plan plan(Found found) {
        Target head = found.head();
        return Plan.between(found.marker(), found.toHead(), null, recipes.ofWorkspace(head.project(), head.version()));
    }

    private record Found(SandboxMarker marker, Target head, List<FileChange> toHead, Map<String, String> attachments) {}

    private Found take(Target workspace, int command, SandboxHandle handle) {
        ProjectRef project = workspace.project();
        WorkspaceClient client = handle.workspace(workspace.epoch());
        SandboxMarker marker = withItsSave(workspace, handle);
        int head = projects.byId(project.id()).map(Project::headVersion).orElseThrow(SandboxFleet::lost);
        Map<String, FileEntry> tracked = trees.at(project, marker.oldest()).all();
        Map<String, String> own = installs.ownFiles(workspace, marker.oldest());
        List<String> incoming = trees.touched(project.id(), marker.oldest(), marker.newest(), head).stream()
                .map(FileChange::path)
                .toList();
        WorkspaceClient.Scan scan = client.scan(command, tracked, incoming, WorkspaceChanges.GENERATED, own.keySet());
        WithheldValues withheld = installs.withheld(workspace, command, marker.oldest(), head);
        WorkspaceChanges changes = new WorkspaceChanges(scan, tracked, own, withheld::areIn, client::read);
        String installed = WorkspaceChanges.changedByInstall(scan);
        if (!installed.isEmpty()
                && workspaces.get(project.id()).map(Workspace::tended).isPresent()) {
            changes.warnings.add("These changed during an install, and may hold its secrets: " + installed
                    + ". They stay with the workspace, and go into a version once they change again.");
        }
        changes.warnings.forEach(reason -> merge.warn(workspace, command, reason));
        WorkspaceMerge.Result merged = merge.commit(workspace, command, marker, changes.files);
        collect(project.id(), command == 0 ? null : command, client, scan.outputs());
        return new Found(
                marker,
                new Target(project, merged.head(), workspace.sandbox(), workspace.epoch(), workspace.purpose(), 0),
                merged.toHead(),
                scan.attachments());
    }

    /** A new sandbox starts as the last one was saved, so that a scan finds what never became a version. */
    private SandboxMarker withItsSave(Target workspace, SandboxHandle handle) {
        SandboxMarker marker = handle.status(workspace.epoch(), List.of());
        SandboxRecord sandbox = sandboxes.held(workspace.sandbox()).orElseThrow(SandboxFleet::lost);
        if (!sandbox.needsItsDataFor(workspace.epoch())) {
            return marker;
        }
        DataSave save = saves.latest(DataOwner.of(sandbox));
        Target saved = new Target(
                workspace.project(), save.version(), workspace.sandbox(), workspace.epoch(), workspace.purpose(), 0);
        if (save.fileCount() > 0) {
            List<FileChange> touched =
                    trees.touched(workspace.projectId(), marker.oldest(), marker.newest(), save.version());
            write(new Found(marker, saved, touched, Map.of()), handle, false, false, false);
        }
        data.restore(saved, handle);
        return save.fileCount() > 0 ? handle.status(workspace.epoch(), List.of()) : marker;
    }

    private void write(Found found, SandboxHandle handle, boolean spareEdits, boolean wipe, boolean install) {
        SandboxMarker marker = found.marker();
        Target head = found.head();
        if (marker.isWhole() && marker.oldest() == head.version() && !wipe && !install) {
            return;
        }
        Plan.Launch launch = recipes.ofWorkspace(head.project(), head.version());
        Plan files = plan(found);
        try (StagedFiles stage = new StagedFiles()) {
            // What was just saved from here is on disk already, and is source from now on.
            trees.diff(head.projectId(), marker.oldest(), head.version())
                    .forEach(change -> stage.note(change.path(), change.after()));
            writer.fill(stage, head, marker, new Plan(files.writes(), files.deletes(), wipe, install, install), launch);
            stage.guardEdits(spareEdits);
            handle.apply(head.epoch(), marker, head.version(), stage, install, wipe);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        } catch (E2bException e) {
            // No reply of E2B's has this shape: the script failed, on a file that a command made read-only, say.
            boolean refused = e.kind() == E2bException.Kind.UNAVAILABLE && e.status() == 0;
            throw refused ? BuildFailure.of(ErrorCode.FILE_WRITE_FAILED, String.valueOf(e.getMessage())) : e;
        }
    }

    private void attach(String projectId, WorkspaceClient client, Map<String, String> placed) {
        Map<String, String> wanted = new HashMap<>();
        Map<String, String> uploads = new HashMap<>();
        for (Attachment attachment : attachments.of(projectId)) {
            wanted.put(attachment.name(), attachment.sha256());
            if (!attachment.sha256().equals(placed.get(attachment.name()))) {
                attachments
                        .content(projectId, attachment.name())
                        .ifPresent(content -> uploads.put(attachment.name(), client.upload(content)));
            }
        }
        if (!wanted.equals(placed)) {
            client.attach(wanted, uploads);
        }
    }

    private void collect(
            String projectId, @Nullable Integer command, WorkspaceClient client, List<WorkspaceClient.Left> outputs) {
        Map<String, String> stored = new HashMap<>();
        for (WorkspaceClient.Left file : outputs) {
            Optional<Artifact.Status> obstacle = obstacle(file, stored.size());
            Optional<byte[]> content = obstacle.isEmpty() ? client.readOutput(file.path()) : Optional.empty();
            if (content.isEmpty()) {
                artifacts.note(
                        projectId, command, file.path(), obstacle.orElse(Artifact.Status.UNREADABLE), file.size());
            } else if (artifacts.keep(projectId, command, file.path(), content.get())) {
                stored.put(file.path(), Hashes.sha256(content.get()));
            }
        }
        if (!stored.isEmpty()) {
            client.forgetOutputs(stored);
        }
    }

    private static Optional<Artifact.Status> obstacle(WorkspaceClient.Left file, int storedSoFar) {
        if (!file.readable()) {
            return Optional.of(Artifact.Status.UNREADABLE);
        }
        if (file.size() > Limits.FILE_BYTES) {
            return Optional.of(Artifact.Status.TOO_LARGE);
        }
        return storedSoFar < ARTIFACTS_AT_ONCE ? Optional.empty() : Optional.of(Artifact.Status.NO_ROOM);
    }
}
