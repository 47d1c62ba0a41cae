package dev.pawl.activities;

import static java.util.Objects.requireNonNull;

import dev.pawl.activities.sandbox.Helper;
import dev.pawl.domain.Change;
import dev.pawl.domain.FileChange;
import dev.pawl.domain.FileEntry;
import dev.pawl.domain.Hashes;
import dev.pawl.domain.Limits;
import dev.pawl.domain.Marker;
import dev.pawl.domain.Project;
import dev.pawl.domain.ProjectPaths;
import dev.pawl.domain.ProjectRef;
import dev.pawl.domain.Refusal;
import dev.pawl.domain.Warning;
import dev.pawl.domain.Wish;
import dev.pawl.store.Event;
import dev.pawl.store.Store;
import dev.pawl.store.Tree;
import dev.pawl.store.Workspace;
import dev.pawl.workflows.Target;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Puts a workspace's changes on top of head. A path that a later version has also changed is a conflict: head's side
 * stays, and the workspace's becomes an artifact. A change that head has already is none, so a repeat does nothing.
 */
final class Merge {
    /** Head, and each path where the workspace may differ from it, with the workspace's side as {@code before}. */
    record Result(int head, List<FileChange> toHead) {}

    private final Store store;
    private final Target workspace;
    private final String projectId;
    private final int command;
    private final Marker marker;

    /** The workspace's side of each changed path. Empty means deleted. */
    private final Map<String, Optional<Change.File>> changes = new TreeMap<>();

    /** @param command the command that made the changes, or 0 */
    Merge(Store store, Target workspace, int command, Marker marker) {
        this.store = store;
        this.workspace = workspace;
        this.projectId = workspace.project().id();
        this.command = command;
        this.marker = marker;
    }

    Result commit(Helper.Scan scan, ByteBuffer contents) {
        read(scan, contents);
        return store.atomically(projectId, () -> {
            Project project = store.projects()
                    .byId(projectId)
                    .filter(found ->
                            !found.deleted() && store.sandboxes().unsettle(workspace.sandbox(), workspace.epoch()))
                    .orElseThrow(Fleet::lost);
            Tree tree = store.trees().at(project.ref(), project.headVersion());
            Set<String> own = savedFromHere(tree);
            // What a write that was cut short left is nobody's change.
            touched(marker.oldest())
                    .map(FileChange::path)
                    .filter(path -> !own.contains(path))
                    .forEach(changes::remove);
            NavigableSet<String> edited =
                    touched(project.headVersion()).map(FileChange::path).collect(Collectors.toCollection(TreeSet::new));
            Map<Boolean, List<String>> byConflict = changes.keySet().stream()
                    .filter(path -> !entry(path).equals(tree.entry(path)))
                    .collect(Collectors.partitioningBy(path ->
                            (edited.contains(path) && !own.contains(path)) || clashesWithFolder(path, edited, tree)));
            List<String> conflicts = requireNonNull(byConflict.get(true));
            keepConflicts(conflicts);
            int head = makeVersion(requireNonNull(byConflict.get(false))).orElse(project.headVersion());

            Map<String, FileChange> toHead = new TreeMap<>();
            conflicts.forEach(path -> toHead.put(path, new FileChange(path, null, null)));
            touched(head).forEach(change -> toHead.put(change.path(), change));
            toHead.replaceAll((path, change) -> changes.containsKey(path)
                    ? new FileChange(path, entry(path).orElse(null), change.after())
                    : change);
            toHead.values().removeIf(change -> changes.containsKey(change.path()) && !change.differs());
            return new Result(head, List.copyOf(toHead.values()));
        });
    }

    private void read(Helper.Scan scan, ByteBuffer contents) {
        scan.deleted().forEach(path -> changes.put(path, Optional.empty()));
        for (Helper.Changed file : scan.changed()) {
            byte[] content = new byte[file.size()];
            contents.get(content);
            try {
                changes.put(file.path(), Optional.of(new Change.File(file.path(), content, file.executable())));
            } catch (Refusal refusal) {
                warn(String.valueOf(refusal.getMessage()));
                holdBackMove(scan.deleted(), Hashes.sha256(content));
            }
        }
        if (!scan.installed().isEmpty()
                && store.workspaces().get(projectId).map(Workspace::tended).isPresent()) {
            warn("These changed during an install, and may hold its secrets: " + String.join(", ", scan.installed())
                    + ". If a service wrote them, have it change them again.");
        }
        if (scan.skippedCount() > 0) {
            warn(
                    "These are links, too large or too many (%d in all): %s. A version takes files of up to %d MiB, and from one command %d new files and %d MiB. A file that may have moved to one of them is not deleted. Put generated files in .gitignore."
                            .formatted(
                                    scan.skippedCount(),
                                    String.join(", ", scan.skipped()),
                                    Limits.FILE_BYTES >> 20,
                                    Helper.NEW_FILES,
                                    Helper.CHANGE_BYTES >> 20));
        }
    }

    /** A file that moved to a path that no version can have stays where it was. */
    private void holdBackMove(List<String> deleted, String hash) {
        Tree before = store.trees().at(workspace.project(), marker.oldest());
        deleted.stream()
                .filter(path -> before.entry(path).map(FileEntry::hash).equals(Optional.of(hash)))
                .forEach(changes::remove);
    }

    /** The paths that head has as this sandbox saved them, though a failure has kept its marker from saying so. */
    private Set<String> savedFromHere(Tree head) {
        Map<String, Optional<FileEntry>> saved = new HashMap<>();
        for (int version : store.workspaces().versionsOf(projectId, workspace.sandbox(), marker.oldest())) {
            store.trees()
                    .diff(projectId, version - 1, version)
                    .forEach(change -> saved.put(change.path(), Optional.ofNullable(change.after())));
        }
        saved.entrySet().removeIf(file -> !file.getValue().equals(head.entry(file.getKey())));
        return saved.keySet();
    }

    /** Whether one side has a file and the other a folder. */
    private static boolean clashesWithFolder(String path, NavigableSet<String> edited, Tree head) {
        return Stream.concat(
                        ProjectPaths.folders(path).stream().filter(edited::contains),
                        edited.subSet(path + "/", path + "0").stream())
                .anyMatch(other -> head.entry(other).isPresent());
    }

    private void keepConflicts(List<String> paths) {
        if (paths.isEmpty()) {
            return;
        }
        paths.forEach(path -> file(path)
                .ifPresent(file -> store.artifacts()
                        .keepConflict(projectId, command == 0 ? null : command, path, file.content())));
        store.commands().conflicted(projectId, command, paths);
        store.events()
                .notice(
                        projectId,
                        Event.Notice.WORKSPACE_CONFLICT,
                        "These were changed both in the workspace and in a later version, which stays. The workspace's copies are artifacts: "
                                + String.join(", ", paths.subList(0, Math.min(paths.size(), 20))));
    }

    private Optional<Integer> makeVersion(List<String> paths) {
        if (paths.isEmpty()) {
            return Optional.empty();
        }
        try {
            Change change = new Change(
                    paths.stream().flatMap(path -> file(path).stream()).toList(),
                    paths.stream().filter(path -> file(path).isEmpty()).toList(),
                    List.of(),
                    List.of(),
                    false,
                    null,
                    false,
                    !isToldToSleep(),
                    command == 0 ? "Edit in the workspace" : "Run command " + command);
            ProjectRef project = workspace.project();
            int version = store.versions()
                    .submit(project.tenant(), project.name(), change, null)
                    .build()
                    .version();
            store.commands().madeVersion(projectId, command, version);
            store.workspaces().madeVersion(projectId, workspace.sandbox(), version);
            return Optional.of(version);
        } catch (Refusal refusal) {
            warn(String.valueOf(refusal.getMessage()));
            return Optional.empty();
        }
    }

    /** A build would wake the preview that the caller has just put to sleep. A pause waits for a command's work. */
    private boolean isToldToSleep() {
        return store.workspaces()
                .get(projectId)
                .map(Workspace::wish)
                .filter(wish -> wish == Wish.STOP || (wish == Wish.PAUSE && command == 0))
                .isPresent();
    }

    private void warn(String reason) {
        store.commands()
                .warn(
                        projectId,
                        command,
                        new Warning(
                                Warning.Code.CHANGES_NOT_SAVED,
                                "Some changes are only in the workspace, and in no version. " + reason));
    }

    private Stream<FileChange> touched(int version) {
        return store.trees().touched(projectId, marker.oldest(), marker.newest(), version).stream();
    }

    private Optional<Change.File> file(String path) {
        return requireNonNull(changes.get(path));
    }

    private Optional<FileEntry> entry(String path) {
        return file(path)
                .map(file -> new FileEntry(
                        Hashes.sha256(file.content()), file.content().length, Boolean.TRUE.equals(file.executable())));
    }
}
