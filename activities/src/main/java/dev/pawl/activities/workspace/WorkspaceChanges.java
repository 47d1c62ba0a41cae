package dev.pawl.activities.workspace;

import dev.pawl.activities.recipe.Installer;
import dev.pawl.core.Texts;
import dev.pawl.core.sandbox.WorkspaceClient;
import dev.pawl.core.sandbox.WorkspaceClient.Content;
import dev.pawl.core.sandbox.WorkspaceClient.Found;
import dev.pawl.domain.Hashes;
import dev.pawl.domain.Limits;
import dev.pawl.domain.Refusal;
import dev.pawl.domain.version.Change;
import dev.pawl.domain.version.FileEntry;
import dev.pawl.domain.version.ProjectPaths;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BiFunction;
import java.util.function.Predicate;

/** Decides which of the differences that a scan found can become a version. */
final class WorkspaceChanges {
    /** A project's own .gitignore can take these back. */
    static final List<String> GENERATED = List.of("""
            /dist/ /build/ /out/ /coverage/ .next/ .nuxt/ .output/ .svelte-kit/ .astro/ .vite/ .turbo/ .cache/ .angular/
            .parcel-cache/ .vercel/ .react-router/ .docusaurus/ .pnpm-store/ .yarn/cache/ .yarn/install-state.gz
            *.tsbuildinfo __pycache__/ .venv/ venv/ .pytest_cache/ .mypy_cache/ .ruff_cache/ *.egg-info/ *.log nohup.out
            *.swp""".split("\\s+"));

    private static final int MOST_BYTES = 64 << 20;
    private static final int MOST_NEW_FILES = 5000;

    /** The workspace's side of each changed path. Empty means deleted. */
    final Map<String, Optional<Change.File>> files = new TreeMap<>();

    /** Why some changes are left out. */
    final List<String> warnings = new ArrayList<>();

    private final Map<String, Found> taken = new TreeMap<>();
    private final List<Found> skipped = new ArrayList<>();
    private final List<String> secret = new ArrayList<>();
    private final Set<String> leftBehind = new HashSet<>();
    private long room = MOST_BYTES;

    /**
     * @param own the hashes of the files that Pawl itself wrote, by path
     * @param holdsSecret whether a content has a value that the workspace was never given
     * @param read downloads files, up to a number of bytes
     */
    WorkspaceChanges(
            WorkspaceClient.Scan scan,
            Map<String, FileEntry> before,
            Map<String, String> own,
            Predicate<byte[]> holdsSecret,
            BiFunction<List<String>, Integer, List<Content>> read) {
        choose(scan, own);
        read.apply(List.copyOf(taken.keySet()), MOST_BYTES).forEach(file -> keep(file, holdsSecret));
        if (!secret.isEmpty()) {
            warnings.add("These hold a value of the project's env, which only an install is given: "
                    + Texts.firstFew(secret)
                    + ". They stay with the workspace. Take the value out, or put them in .gitignore.");
        }
        skipped.addAll(taken.values());
        int count = skipped.size() + scan.unlistedCount();
        skipped.addAll(scan.unlisted());
        if (count > 0) {
            warnings.add(
                    "These are links, too large or too many (%d in all): %s. A version takes files of up to %d MiB, and from one command %d new files and %d MiB. A file that may have moved to one of them is not deleted. They stay with the workspace. Put generated files in .gitignore."
                            .formatted(
                                    count,
                                    Texts.firstFew(
                                            skipped.stream().map(Found::path).toList()),
                                    Limits.FILE_BYTES >> 20,
                                    MOST_NEW_FILES,
                                    MOST_BYTES >> 20));
        }
        deleteUnlessMoved(scan.deleted(), before);
    }

    /** The paths that an install changed, but for its lockfile, which nobody would miss. Empty if there are none. */
    static String changedByInstall(WorkspaceClient.Scan scan) {
        return Texts.firstFew(scan.installed().stream()
                .filter(path -> !Installer.allLockfiles().contains(ProjectPaths.fileName(path)))
                .toList());
    }

    private void choose(WorkspaceClient.Scan scan, Map<String, String> own) {
        scan.changed().forEach(file -> take(file, own));
        int slots = MOST_NEW_FILES;
        // All or none of each group: half of a generator's files would be a broken version.
        for (List<Found> group : scan.added()) {
            long bytes = group.stream()
                    .mapToLong(Found::size)
                    .filter(size -> size <= Limits.FILE_BYTES)
                    .sum();
            if (group.size() <= slots && bytes <= room) {
                slots -= group.size();
                group.forEach(file -> take(file, own));
            } else {
                skipped.addAll(group);
            }
        }
    }

    private void take(Found file, Map<String, String> own) {
        if (file.hash() != null && file.hash().equals(own.get(file.path()))) {
            return;
        }
        if (file.regular() && file.size() <= Math.min(Limits.FILE_BYTES, room)) {
            room -= file.size();
            taken.put(file.path(), file);
        } else {
            skipped.add(file);
        }
    }

    private void keep(Content file, Predicate<byte[]> holdsSecret) {
        taken.remove(file.path());
        if (holdsSecret.test(file.bytes())) {
            secret.add(file.path());
            return;
        }
        try {
            files.put(file.path(), Optional.of(new Change.File(file.path(), file.bytes(), file.executable())));
        } catch (Refusal refusal) {
            warnings.add(String.valueOf(refusal.getMessage()));
            leftBehind.add(Hashes.sha256(file.bytes()));
        }
    }

    /** A file that may have moved to where no version has it stays where it was. */
    private void deleteUnlessMoved(List<String> deleted, Map<String, FileEntry> before) {
        Set<String> names = new HashSet<>();
        secret.forEach(path -> names.add(ProjectPaths.fileName(path)));
        for (Found file : skipped) {
            names.add(ProjectPaths.fileName(file.path()));
            Optional.ofNullable(file.hash()).ifPresent(leftBehind::add);
        }
        deleted.stream()
                .filter(path -> !names.contains(ProjectPaths.fileName(path)))
                .filter(path -> before.containsKey(path)
                        && !leftBehind.contains(before.get(path).hash()))
                .forEach(path -> files.putIfAbsent(path, Optional.empty()));
    }
}
