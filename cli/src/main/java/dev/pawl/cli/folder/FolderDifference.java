package dev.pawl.cli.folder;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeSet;

/**
 * What a folder has to send to a project.
 *
 * @param overwritten the written or deleted paths that were also changed elsewhere
 * @param kept the paths that were changed only elsewhere, and stay so
 */
record FolderDifference(List<String> writes, List<String> deletes, List<String> overwritten, List<String> kept) {

    /**
     * @param sent the folder as it was last sent
     * @param whole whether to send even the files that the user has not touched since
     */
    static FolderDifference between(
            Map<String, FileFingerprint> folder,
            Map<String, FileFingerprint> head,
            Map<String, FileFingerprint> sent,
            boolean whole) {
        var paths = new TreeSet<String>();
        for (Map<String, FileFingerprint> side : List.of(folder, head)) {
            side.keySet().stream().filter(path -> differs(path, folder, head)).forEach(paths::add);
        }
        var difference =
                new FolderDifference(new ArrayList<>(), new ArrayList<>(), new ArrayList<>(), new ArrayList<>());
        for (String path : paths) {
            if (!whole && !differs(path, folder, sent)) {
                difference.kept.add(path);
                continue;
            }
            (folder.containsKey(path) ? difference.writes : difference.deletes).add(path);
            if (differs(path, head, sent)) {
                difference.overwritten.add(path);
            }
        }
        return difference;
    }

    private static boolean differs(String path, Map<String, FileFingerprint> one, Map<String, FileFingerprint> other) {
        return !Objects.equals(one.get(path), other.get(path));
    }

    boolean isEmpty() {
        return writes.isEmpty() && deletes.isEmpty();
    }

    /** A few words for the terminal and the project's history. */
    String summary() {
        List<String> parts = new ArrayList<>();
        if (!writes.isEmpty()) {
            parts.add(count(writes));
        }
        if (!deletes.isEmpty()) {
            parts.add(count(deletes) + " deleted");
        }
        return parts.isEmpty() ? "no change" : String.join(", ", parts);
    }

    private static String count(List<String> paths) {
        return paths.size() == 1 ? paths.getFirst() : paths.size() + " files";
    }
}
