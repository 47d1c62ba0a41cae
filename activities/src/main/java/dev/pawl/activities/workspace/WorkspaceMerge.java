package dev.pawl.activities.workspace;

import static java.util.Objects.requireNonNull;

import dev.pawl.activities.sandbox.SandboxFleet;
import dev.pawl.domain.Hashes;
import dev.pawl.domain.Refusal;
import dev.pawl.domain.build.SandboxMarker;
import dev.pawl.domain.build.Warning;
import dev.pawl.domain.project.Project;
import dev.pawl.domain.project.ProjectRef;
import dev.pawl.domain.project.Wish;
import dev.pawl.domain.version.Change;
import dev.pawl.domain.version.FileChange;
import dev.pawl.domain.version.FileEntry;
import dev.pawl.domain.version.ProjectPaths;
import dev.pawl.store.command.Artifacts;
import dev.pawl.store.command.Commands;
import dev.pawl.store.command.Workspace;
import dev.pawl.store.command.Workspaces;
import dev.pawl.store.database.Transactions;
import dev.pawl.store.project.Event;
import dev.pawl.store.project.Events;
import dev.pawl.store.project.Projects;
import dev.pawl.store.sandbox.Sandboxes;
import dev.pawl.store.version.Tree;
import dev.pawl.store.version.Trees;
import dev.pawl.store.version.Versions;
import dev.pawl.workflows.Target;
import jakarta.inject.Named;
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
@Named
record WorkspaceMerge(
        Commands commands,
        Transactions transactions,
        Projects projects,
        Sandboxes sandboxes,
        Trees trees,
        Workspaces workspaces,
        Artifacts artifacts,
        Events events,
        Versions versions) {
    /** Head, and each path where the workspace may differ from it, with the workspace's side as {@code before}. */
    record Result(int head, List<FileChange> toHead) {}

    /**
     * @param command the command that made the changes, or 0
     * @param changes the workspace's side of each changed path. Empty means deleted.
     */
    Result commit(Target workspace, int command, SandboxMarker marker, Map<String, Optional<Change.File>> changes) {
        return new OneMerge(workspace, command, marker, changes).commit();
    }

    void warn(Target workspace, int command, String reason) {
        commands.warn(
                workspace.projectId(),
                command,
                new Warning(
                        Warning.Code.CHANGES_NOT_SAVED,
                        "Some changes are only in the workspace, and in no version. " + reason));
    }

    private final class OneMerge {
        private final Target workspace;
        private final String projectId;
        private final int command;
        private final SandboxMarker marker;
        private final Map<String, Optional<Change.File>> changes;

        OneMerge(Target workspace, int command, SandboxMarker marker, Map<String, Optional<Change.File>> changes) {
            this.workspace = workspace;
            this.projectId = workspace.projectId();
            this.command = command;
            this.marker = marker;
            this.changes = new TreeMap<>(changes);
        }

        Result commit() {
            return transactions.get(projectId, () -> {
                Project project = projects.byId(projectId)
                        .filter(found -> !found.deleted() && sandboxes.unsettle(workspace.sandbox(), workspace.epoch()))
                        .orElseThrow(SandboxFleet::lost);
                Tree tree = trees.at(project.ref(), project.headVersion());
                Set<String> own = savedFromHere(tree);
                // What a write that was cut short left is nobody's change.
                touched(marker.oldest())
                        .map(FileChange::path)
                        .filter(path -> !own.contains(path))
                        .forEach(changes::remove);
                NavigableSet<String> edited = touched(project.headVersion())
                        .map(FileChange::path)
                        .collect(Collectors.toCollection(TreeSet::new));
                Map<Boolean, List<String>> byConflict = changes.keySet().stream()
                        .filter(path -> !entry(path).equals(tree.entry(path)))
                        .collect(Collectors.partitioningBy(path -> (edited.contains(path) && !own.contains(path))
                                || clashesWithFolder(path, edited, tree)));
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

        /** The paths that head has as this sandbox saved them, though a failure has kept its marker from saying so. */
        private Set<String> savedFromHere(Tree head) {
            Map<String, Optional<FileEntry>> saved = new HashMap<>();
            for (int version : workspaces.versionsOf(projectId, workspace.sandbox(), marker.oldest())) {
                trees.diff(projectId, version - 1, version)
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
                    .ifPresent(file ->
                            artifacts.keepConflict(projectId, command == 0 ? null : command, path, file.content())));
            commands.conflicted(projectId, command, paths);
            events.notice(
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
                int version = versions.submit(project.tenant(), project.name(), change, null)
                        .build()
                        .version();
                commands.madeVersion(projectId, command, version);
                workspaces.madeVersion(projectId, workspace.sandbox(), version);
                return Optional.of(version);
            } catch (Refusal refusal) {
                warn(workspace, command, String.valueOf(refusal.getMessage()));
                return Optional.empty();
            }
        }

        /** A build would wake the preview that the caller has just put to sleep. A pause waits for a command's work. */
        private boolean isToldToSleep() {
            return workspaces
                    .get(projectId)
                    .map(Workspace::wish)
                    .filter(wish -> wish == Wish.STOP || (wish == Wish.PAUSE && command == 0))
                    .isPresent();
        }

        private Stream<FileChange> touched(int version) {
            return trees.touched(projectId, marker.oldest(), marker.newest(), version).stream();
        }

        private Optional<Change.File> file(String path) {
            return requireNonNull(changes.get(path));
        }

        private Optional<FileEntry> entry(String path) {
            return file(path)
                    .map(file -> new FileEntry(
                            Hashes.sha256(file.content()),
                            file.content().length,
                            Boolean.TRUE.equals(file.executable())));
        }
    }
}
