package dev.pawl.activities;

import dev.pawl.activities.sandbox.Box;
import dev.pawl.activities.sandbox.Helper;
import dev.pawl.activities.sandbox.Stage;
import dev.pawl.domain.Artifact;
import dev.pawl.domain.Attachment;
import dev.pawl.domain.BuildError;
import dev.pawl.domain.BuildFailure;
import dev.pawl.domain.ErrorCode;
import dev.pawl.domain.FileChange;
import dev.pawl.domain.Hashes;
import dev.pawl.domain.Limits;
import dev.pawl.domain.Marker;
import dev.pawl.domain.Plan;
import dev.pawl.domain.Project;
import dev.pawl.domain.ProjectRef;
import dev.pawl.domain.Recipe;
import dev.pawl.e2b.client.E2bException;
import dev.pawl.store.Store;
import dev.pawl.store.Workspace;
import dev.pawl.workflows.Target;
import dev.pawl.workflows.WorkspaceSteps;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Keeps a workspace's files and the store in step. What the workspace has changed is always saved before any write. */
final class WorkspaceFiles {
    private static final int ARTIFACTS_AT_ONCE = 1000;

    /** A file that never stops changing must not hold up a write for ever. Each of these attempts keeps a copy of it. */
    private static final int ATTEMPTS_THAT_SPARE_EDITS = 3;

    private final Store store;
    private final Launches launches;
    private final FileWriter writer;
    private final WorkspaceInstalls installs;
    private final Services services;

    WorkspaceFiles(Store store, Launches launches, FileWriter writer, WorkspaceInstalls installs, Services services) {
        this.store = store;
        this.launches = launches;
        this.writer = writer;
        this.installs = installs;
        this.services = services;
    }

    /** Whatever it finds was not made by the command that is about to run. */
    WorkspaceSteps.Held prepare(Target workspace, int command, Attempt attempt, Box box) throws IOException {
        String id = workspace.project().id();
        Found found = take(workspace, 0, box);
        // An edit during the install would be taken for the install's own.
        if (needsInstall(found, command) && services.shutOutVisitors(workspace, box)) {
            found = take(workspace, 0, box);
        }
        Target head = found.head();
        Optional<BuildError> unreadable = launches.whyNotInstallable(head.project(), head.version());
        unreadable.ifPresent(error -> installs.warn(head, command, error));
        boolean installing = needsInstall(found, command);
        write(found, attempt, box, plan(found).wipe() && unreadable.isEmpty(), installing);
        attach(id, box.helper(workspace.epoch()), found.attachments());
        store.workspaces().setUnsaved(id, workspace.sandbox());
        boolean hasServices = !launches.settings(head.project(), head.version())
                        .servicesOf(false)
                        .isEmpty()
                || store.workspaces().get(id).map(Workspace::tended).isPresent();
        return new WorkspaceSteps.Held(head.version(), installing, hasServices);
    }

    /** The first scan after an install notes what it wrote, which may hold secrets and is nobody's change. */
    void noteInstall(Target workspace, Box box) {
        take(workspace, 0, box);
    }

    /**
     * Also moves the workspace on to head, so that what was just saved is not taken for a change again. With no
     * command, the workspace is about to sleep.
     */
    int save(Target workspace, int command, Attempt attempt, Box box) throws IOException {
        String id = workspace.project().id();
        if (command == 0) {
            services.shutOutVisitors(workspace, box);
        }
        Found found = take(workspace, command, box);
        store.atomically(id, () -> {
            if (!store.sandboxes().unsettle(workspace.sandbox(), workspace.epoch())) {
                throw Fleet.lost();
            }
            store.workspaces().saved(id);
            return true;
        });
        write(found, attempt, box, false, false);
        return found.head().version();
    }

    /** In a sandbox from a layer the install only notes its lockfile. */
    private boolean needsInstall(Found found, int command) {
        Recipe.Install install = launches.recipe(found.head()).install();
        return install != null
                && (plan(found).install() || found.marker().oldest() == 0)
                && !installs.failedBefore(found.head(), command, install);
    }

    private Plan plan(Found found) {
        Target head = found.head();
        return Plan.between(found.marker(), found.toHead(), null, launches.ofWorkspace(head.project(), head.version()));
    }

    private record Found(Marker marker, Target head, List<FileChange> toHead, Map<String, String> attachments) {}

    private Found take(Target workspace, int command, Box box) {
        ProjectRef project = workspace.project();
        Helper helper = box.helper(workspace.epoch());
        Marker marker = box.status(workspace.epoch(), List.of());
        int head = store.projects().byId(project.id()).map(Project::headVersion).orElseThrow(Fleet::lost);
        Helper.Scan scan = helper.scan(
                command,
                store.trees().at(project, marker.oldest()).all(),
                store.trees().touched(project.id(), marker.oldest(), marker.newest(), head).stream()
                        .map(FileChange::path)
                        .toList(),
                installs.ownChanges(workspace, marker.oldest()));
        Merge.Result merged = new Merge(store, workspace, command, marker).commit(scan, helper.changedContents(scan));
        collect(project.id(), command == 0 ? null : command, helper, scan.outputs());
        return new Found(
                marker,
                new Target(project, merged.head(), workspace.sandbox(), workspace.epoch(), workspace.purpose(), 0),
                merged.toHead(),
                scan.attachments());
    }

    private void write(Found found, Attempt attempt, Box box, boolean wipe, boolean install) throws IOException {
        Marker marker = found.marker();
        Target head = found.head();
        if (marker.isWhole() && marker.oldest() == head.version() && !wipe && !install) {
            return;
        }
        Plan.Launch launch = launches.ofWorkspace(head.project(), head.version());
        Plan files = plan(found);
        try (Stage stage = new Stage()) {
            writer.fill(stage, head, marker, new Plan(files.writes(), files.deletes(), wipe, install, install), launch);
            if (attempt.number() <= ATTEMPTS_THAT_SPARE_EDITS) {
                stage.spareEdits();
            }
            box.apply(head.epoch(), marker, head.version(), stage, install, wipe);
        } catch (Box.FilesMoved e) {
            throw new E2bException(E2bException.Kind.CONFLICT, "A file changed between the scan and the write.");
        } catch (E2bException e) {
            // No reply of E2B's has this shape: the script failed, on a file that a command made read-only, say.
            boolean refused = e.kind() == E2bException.Kind.UNAVAILABLE && e.status() == 0;
            throw refused
                    ? new BuildFailure(BuildError.of(ErrorCode.FILE_WRITE_FAILED, String.valueOf(e.getMessage())))
                    : e;
        }
    }

    private void attach(String projectId, Helper helper, Map<String, String> placed) {
        Map<String, String> wanted = new HashMap<>();
        Map<String, String> uploads = new HashMap<>();
        for (Attachment attachment : store.attachments().of(projectId)) {
            wanted.put(attachment.name(), attachment.sha256());
            if (!attachment.sha256().equals(placed.get(attachment.name()))) {
                store.attachments()
                        .content(projectId, attachment.name())
                        .ifPresent(content -> uploads.put(attachment.name(), helper.upload(content)));
            }
        }
        if (!wanted.equals(placed)) {
            helper.attach(wanted, uploads);
        }
    }

    private void collect(String projectId, @Nullable Integer command, Helper helper, List<Helper.Left> outputs) {
        Map<String, String> stored = new HashMap<>();
        for (Helper.Left file : outputs) {
            Optional<Artifact.Status> obstacle = obstacle(file, stored.size());
            Optional<byte[]> content = obstacle.isEmpty() ? helper.readOutput(file.path()) : Optional.empty();
            if (content.isEmpty()) {
                store.artifacts()
                        .note(
                                projectId,
                                command,
                                file.path(),
                                obstacle.orElse(Artifact.Status.UNREADABLE),
                                file.size());
            } else if (store.artifacts().keep(projectId, command, file.path(), content.get())) {
                stored.put(file.path(), Hashes.sha256(content.get()));
            }
        }
        if (!stored.isEmpty()) {
            helper.forgetOutputs(stored);
        }
    }

    private static Optional<Artifact.Status> obstacle(Helper.Left file, int storedSoFar) {
        if (!file.readable()) {
            return Optional.of(Artifact.Status.UNREADABLE);
        }
        if (file.size() > Limits.FILE_BYTES) {
            return Optional.of(Artifact.Status.TOO_LARGE);
        }
        return storedSoFar < ARTIFACTS_AT_ONCE ? Optional.empty() : Optional.of(Artifact.Status.NO_ROOM);
    }
}
