package dev.pawl.domain.build;

import dev.pawl.domain.version.FileChange;
import dev.pawl.domain.version.FileEntry;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * What it takes to bring a sandbox to a version. A build, an edit, a rollback, a wake and a replacement are all this.
 *
 * @param wipe whether to remove the installed dependencies, because the version has none or another installer
 * @param start whether the server must be started, after stopping it if it runs
 */
public record Plan(
        SortedMap<String, FileEntry> writes, List<String> deletes, boolean wipe, boolean install, boolean start) {

    /** How a version runs: all that a server is started with, apart from the files. */
    public record Launch(Recipe recipe, Map<String, String> env) {}

    /**
     * @param touched each path that any version from the marker's to the target changed, with {@code before} as in
     *     the marker's oldest version and {@code after} as in the target
     * @param running how the marker's version runs, if the sandbox holds one whole
     */
    public static Plan between(
            SandboxMarker marker, List<FileChange> touched, @Nullable Launch running, Launch target) {
        SortedMap<String, FileEntry> writes = new TreeMap<>();
        List<String> deletes = new ArrayList<>();
        boolean filesNeedRestart = false;
        for (FileChange change : touched) {
            if (marker.isWhole() && !change.differs()) {
                continue;
            }
            if (change.after() == null) {
                deletes.add(change.path());
            } else {
                writes.put(change.path(), change.after());
            }
            filesNeedRestart |= !target.recipe().hotReloads() || RestartRules.needsRestart(change.path());
        }
        Recipe.Install dependencies = target.recipe().install();
        boolean wipe = marker.lockfile() != null
                && (dependencies == null || !dependencies.lockfile().equals(marker.lockfile()));
        boolean install = dependencies != null && (wipe || !dependencies.key().equals(marker.installed()));
        boolean start = wipe || install || filesNeedRestart || !marker.serverRuns() || !target.equals(running);
        return new Plan(writes, deletes, wipe, install, start);
    }

    public boolean changesFiles() {
        return !writes.isEmpty() || !deletes.isEmpty();
    }
}
