package dev.pawl.core.build;

import dev.pawl.core.ProjectLookup;
import dev.pawl.core.memory.Budget;
import dev.pawl.core.memory.Content;
import dev.pawl.core.memory.Held;
import dev.pawl.core.memory.NodeBudget;
import dev.pawl.domain.Limits;
import dev.pawl.domain.Refusal;
import dev.pawl.domain.build.Build;
import dev.pawl.domain.project.Project;
import dev.pawl.domain.version.FileChange;
import dev.pawl.domain.version.FileEntry;
import dev.pawl.domain.version.ProjectPaths;
import dev.pawl.store.build.Builds;
import dev.pawl.store.version.Blobs;
import dev.pawl.store.version.Trees;
import jakarta.inject.Named;
import java.util.ArrayList;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.function.LongUnaryOperator;
import org.jspecify.annotations.Nullable;

/** Reads versions from the store. A {@code version} is a number, {@code live} or {@code head}. */
@Named
public record FileService(Blobs blobs, Trees trees, Builds builds, ProjectLookup lookups, NodeBudget budget) {
    /** The most content that one JSON reply carries. */
    private static final int MAX_INLINE_BYTES = Limits.FILE_BYTES;

    /** A path and its entry, and in an archive its place in the index too. */
    private static final int HEAP_PER_FILE = 1 << 10;

    /** A file that is read whole is there as the driver's text, as bytes, as a string and as the pieces of that. */
    private static final int HEAP_PER_BYTE = 6;

    /** One file of one version. */
    public record Found(String tenant, int version, FileEntry entry) {}

    public Held<FileSet> list(String tenant, String name, String version, @Nullable String glob, boolean withContent) {
        Project project = lookups.project(tenant, name);
        int number = ProjectLookup.version(project, version);
        return budget.hold(tenant, heapFor(project, number, _ -> 0), () -> {
            FileSet files = matching(project, number, glob);
            if (withContent) {
                Limits.check(
                        files.bytes(),
                        MAX_INLINE_BYTES,
                        "Narrow the glob, or get the archive: the size of these files in bytes");
            }
            return files;
        });
    }

    public Found find(String tenant, String name, String version, String path) {
        Project project = lookups.project(tenant, name);
        int number = ProjectLookup.version(project, version);
        return trees.at(project.ref(), number)
                .entry(ProjectPaths.normalize(path))
                .map(entry -> new Found(tenant, number, entry))
                .orElseThrow(() -> new Refusal(
                        Refusal.Code.FILE_NOT_FOUND, "Version " + number + " has no file \"" + path + "\"."));
    }

    /** The caller closes it. */
    public Content open(Found file) {
        return FileSet.content(blobs, budget, file.tenant(), file.entry());
    }

    /** The whole file, with room to work on it as text. */
    public Held<byte[]> read(Found file) {
        return budget.hold(
                file.tenant(), HEAP_PER_BYTE * file.entry().size(), () -> content(file.tenant(), file.entry()));
    }

    /** The same for a caller that has taken its own room. */
    public byte[] bytes(Found file) {
        return content(file.tenant(), file.entry());
    }

    /** The same inside a transaction, for an edit that adds up to {@code growth} bytes. */
    public <T> T edit(Found file, long growth, Function<byte[], T> edit) {
        long largest = Math.min(Limits.FILE_BYTES, file.entry().size() + growth);
        try (Budget.Hold _ = budget.heapAtOnce(file.tenant(), HEAP_PER_BYTE * largest)) {
            return edit.apply(content(file.tenant(), file.entry()));
        }
    }

    /** Hands over each file that matches, in the order of their paths, with only a few in memory at a time. */
    public void readEach(
            String tenant, String name, String version, @Nullable String glob, BiConsumer<String, byte[]> reader) {
        Project project = lookups.project(tenant, name);
        int number = ProjectLookup.version(project, version);
        try (Budget.Hold _ = budget.heap(tenant, heapFor(project, number, largest -> HEAP_PER_BYTE * largest))) {
            blobs.readEach(tenant, matching(project, number, glob).files(), reader);
        }
    }

    public Held<VersionZip> archive(String tenant, String name, String version) {
        Project project = lookups.project(tenant, name);
        Build build = lookups.build(project, ProjectLookup.version(project, version));
        return budget.hold(
                tenant,
                heapFor(project, build.version(), _ -> 0),
                () -> new VersionZip(
                        name + "-v" + build.version() + ".zip",
                        build.createdAt(),
                        matching(project, build.version(), null)));
    }

    /** With no {@code from}, compares with the version just before. */
    public Held<DiffView> diff(String tenant, String name, @Nullable String from, String to) {
        Project project = lookups.project(tenant, name);
        int newer = ProjectLookup.version(project, to);
        int older = from == null ? Math.max(0, newer - 1) : ProjectLookup.version(project, from);
        LongUnaryOperator patches = inlined -> 2 * inlined;
        return budget.hold(
                tenant,
                heapFor(project, older, patches) + heapFor(project, newer, patches),
                () -> diff(project, older, newer));
    }

    private DiffView diff(Project project, int older, int newer) {
        List<DiffView.File> files = new ArrayList<>();
        long size = 0;
        for (FileChange change : trees.diff(project.id(), older, newer)) {
            DiffView.File file =
                    Patches.of(change, entry -> content(project.ref().tenant(), entry));
            size += file.patch().length();
            Limits.check(
                    size,
                    MAX_INLINE_BYTES,
                    "Compare closer versions, or get their archives: the size of the diff so far");
            files.add(file);
        }
        return new DiffView(older, newer, files);
    }

    /** @param contents the heap for contents, given the most bytes that one file or one reply can have */
    private long heapFor(Project project, int version, LongUnaryOperator contents) {
        return builds.get(project.id(), version)
                .map(build -> (long) HEAP_PER_FILE * build.fileCount()
                        + contents.applyAsLong(Math.min(build.totalBytes(), Limits.FILE_BYTES)))
                .orElse(0L);
    }

    private FileSet matching(Project project, int version, @Nullable String glob) {
        SortedMap<String, FileEntry> files =
                new TreeMap<>(trees.at(project.ref(), version).all());
        if (glob != null) {
            files.keySet().removeIf(Globs.matcher(glob).negate());
        }
        return new FileSet(blobs, budget, project.ref().tenant(), version, files);
    }

    private byte[] content(String tenant, FileEntry file) {
        return blobs.get(tenant, file.hash()).orElseThrow();
    }
}
