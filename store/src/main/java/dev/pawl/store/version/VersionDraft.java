package dev.pawl.store.version;

import static java.util.Objects.requireNonNull;

import dev.pawl.domain.Refusal;
import dev.pawl.domain.version.Change;
import dev.pawl.domain.version.FileChange;
import dev.pawl.domain.version.FileEntry;
import dev.pawl.domain.version.ProjectPaths;
import dev.pawl.domain.version.SecretFiles;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The next version while it is being made: edits on top of head. */
final class VersionDraft {
    private final Tree head;
    private final Blobs blobs;
    private final String tenant;
    private final NavigableMap<String, Optional<FileEntry>> edits = new TreeMap<>();
    private final Map<String, Change.File> contents = new HashMap<>();

    VersionDraft(Tree head, Blobs blobs, String tenant) {
        this.head = head;
        this.blobs = blobs;
        this.tenant = tenant;
    }

    void apply(List<FileChange> changes) {
        changes.forEach(change -> edits.put(change.path(), Optional.ofNullable(change.after())));
    }

    /** Deletes every file but these. */
    void keepOnly(Set<String> paths) {
        Stream.concat(head.all().keySet().stream(), List.copyOf(edits.keySet()).stream())
                .filter(path -> !paths.contains(path))
                .forEach(path -> edits.put(path, Optional.empty()));
    }

    void delete(String fileOrFolder) {
        edits.put(fileOrFolder, Optional.empty());
        beneath(fileOrFolder).forEach(path -> edits.put(path, Optional.empty()));
    }

    void write(Change.File file) {

        boolean executable = file.executable() == null
                ? entry(file.path()).map(FileEntry::executable).orElse(false)
                : file.executable();
        edits.put(file.path(), Optional.of(new FileEntry(file.hash(), file.size(), executable)));
        // A copy under another name must not have a secret stored as it is.
        contents.merge(file.hash(), file, (first, copy) -> SecretFiles.mayHoldSecrets(first.path()) ? first : copy);
    }

    Optional<byte[]> read(String path) {
        return entry(path)
                .map(FileEntry::hash)
                .flatMap(hash -> Optional.ofNullable(contents.get(hash))
                        .map(Change.File::content)
                        .or(() -> blobs.get(tenant, hash)));
    }

    /** What differs from head. Refuses a tree that no disk could hold. */
    List<FileChange> changes() {
        List<FileChange> changes = edits.entrySet().stream()
                .map(edit -> new FileChange(
                        edit.getKey(),
                        head.entry(edit.getKey()).orElse(null),
                        edit.getValue().orElse(null)))
                .filter(FileChange::differs)
                .toList();
        changes.stream().filter(change -> change.before() == null).forEach(added -> refuseClash(added.path()));
        return changes;
    }

    /** The contents that came with the request and that these changes refer to. */
    SortedMap<String, Change.File> newContents(List<FileChange> changes) {
        SortedMap<String, Change.File> used = new TreeMap<>(contents);
        used.keySet()
                .retainAll(changes.stream()
                        .map(FileChange::after)
                        .filter(Objects::nonNull)
                        .map(FileEntry::hash)
                        .collect(Collectors.toSet()));
        return used;
    }

    private void refuseClash(String added) {
        Optional<String> both = beneath(added).isEmpty()
                ? ProjectPaths.folders(added).stream()
                        .filter(folder -> entry(folder).isPresent())
                        .findFirst()
                : Optional.of(added);
        if (both.isPresent()) {
            throw new Refusal(
                    Refusal.Code.INVALID_PATH,
                    "The path \"" + both.get() + "\" would be both a file and a folder. Delete one of them.");
        }
    }

    private Optional<FileEntry> entry(String path) {
        return edits.containsKey(path) ? requireNonNull(edits.get(path)) : head.entry(path);
    }

    private List<String> beneath(String folder) {
        return Stream.concat(head.beneath(folder).stream(), Tree.beneath(edits, folder).stream())
                .filter(path -> !edits.containsKey(path) || entry(path).isPresent())
                .toList();
    }
}
