package dev.pawl.activities.data;

import dev.pawl.domain.data.DataFile;
import dev.pawl.domain.version.ProjectPaths;
import dev.pawl.store.version.Tree;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/** Finds the saved files that a version's own files take the place of. */
final class Overwrites {
    private Overwrites() {}

    /** A database's log goes with it, since it would corrupt any other. */
    static List<DataFile> of(List<DataFile> saved, Tree version) {
        if (saved.isEmpty()) {
            return List.of();
        }
        version.all();
        Set<String> paths = saved.stream()
                .filter(file -> version.hash(file.path())
                        .map(hash -> !hash.equals(file.source()))
                        .orElseGet(() -> isInTheWay(file, version)))
                .map(DataFile::path)
                .collect(Collectors.toSet());
        return saved.stream()
                .filter(file -> paths.contains(file.path()) || paths.contains(file.database()))
                .toList();
    }

    /** Whether one side has a file where the other has a folder. */
    private static boolean isInTheWay(DataFile file, Tree version) {
        return (file.kind() != DataFile.Kind.FOLDER
                        && !version.beneath(file.path()).isEmpty())
                || ProjectPaths.folders(file.path()).stream()
                        .anyMatch(folder -> version.hash(folder).isPresent());
    }
}
