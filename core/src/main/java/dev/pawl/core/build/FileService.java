package dev.pawl.core.build;

import static java.util.Objects.requireNonNull;

import dev.pawl.core.ProjectLookup;
import dev.pawl.core.Texts;
import dev.pawl.domain.Limits;
import dev.pawl.domain.Refusal;
import dev.pawl.domain.build.Build;
import dev.pawl.domain.project.Project;
import dev.pawl.domain.version.FileChange;
import dev.pawl.domain.version.FileEntry;
import dev.pawl.domain.version.ProjectPaths;
import dev.pawl.store.version.Blobs;
import dev.pawl.store.version.Trees;
import jakarta.inject.Named;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** Reads versions from the store. A {@code version} is a number, {@code live} or {@code head}. */
@Named
public record FileService(Blobs blobs, Trees trees, ProjectLookup lookups) {
    /** The most content that one JSON reply carries. */
    private static final int MAX_INLINE_BYTES = Limits.FILE_BYTES;

    /** One file's bytes. */
    public record Content(int version, byte[] bytes, String sha256) {
        public boolean isText() {
            return Texts.of(bytes).isPresent();
        }
    }

    public FileListing list(String tenant, String name, String version, @Nullable String glob, boolean withContent) {
        Project project = lookups.project(tenant, name);
        int number = ProjectLookup.version(project, version);
        SortedMap<String, FileEntry> files = matching(project, number, glob);
        List<FileListing.File> listed = new ArrayList<>();
        if (withContent) {
            Limits.check(
                    files.values().stream().mapToLong(FileEntry::size).sum(),
                    MAX_INLINE_BYTES,
                    "Narrow the glob, or get the archive: the size of these files in bytes");
            blobs.readEach(
                    tenant,
                    files,
                    (path, content) -> listed.add(inline(path, requireNonNull(files.get(path)), content)));
        } else {
            files.forEach((path, file) ->
                    listed.add(new FileListing.File(path, file.size(), file.hash(), file.executable(), null, null)));
        }
        return new FileListing(number, listed);
    }

    public Content read(String tenant, String name, String version, String path) {
        Project project = lookups.project(tenant, name);
        int number = ProjectLookup.version(project, version);
        FileEntry file = trees.at(project.ref(), number)
                .entry(ProjectPaths.normalize(path))
                .orElseThrow(() -> new Refusal(
                        Refusal.Code.FILE_NOT_FOUND, "Version " + number + " has no file \"" + path + "\"."));
        return new Content(number, content(tenant, file), file.hash());
    }

    /** Hands over each file that matches, in the order of their paths, with only a few in memory at a time. */
    public void readEach(
            String tenant, String name, String version, @Nullable String glob, BiConsumer<String, byte[]> reader) {
        Project project = lookups.project(tenant, name);
        blobs.readEach(tenant, matching(project, ProjectLookup.version(project, version), glob), reader);
    }

    public VersionZip archive(String tenant, String name, String version) {
        Project project = lookups.project(tenant, name);
        Build build = lookups.build(project, ProjectLookup.version(project, version));
        return new VersionZip(
                blobs,
                project.ref(),
                build,
                trees.at(project.ref(), build.version()).all());
    }

    /** With no {@code from}, compares with the version just before. */
    public DiffView diff(String tenant, String name, @Nullable String from, String to) {
        Project project = lookups.project(tenant, name);
        int newer = ProjectLookup.version(project, to);
        int older = from == null ? Math.max(0, newer - 1) : ProjectLookup.version(project, from);
        List<DiffView.File> files = new ArrayList<>();
        long size = 0;
        for (FileChange change : trees.diff(project.id(), older, newer)) {
            DiffView.File file = Patches.of(change, entry -> content(tenant, entry));
            size += file.patch().length();
            Limits.check(
                    size,
                    MAX_INLINE_BYTES,
                    "Compare closer versions, or get their archives: the size of the diff so far");
            files.add(file);
        }
        return new DiffView(older, newer, files);
    }

    private SortedMap<String, FileEntry> matching(Project project, int version, @Nullable String glob) {
        SortedMap<String, FileEntry> files =
                new TreeMap<>(trees.at(project.ref(), version).all());
        if (glob != null) {
            files.keySet().removeIf(Globs.matcher(glob).negate());
        }
        return files;
    }

    private byte[] content(String tenant, FileEntry file) {
        return blobs.get(tenant, file.hash()).orElseThrow();
    }

    private static FileListing.File inline(String path, FileEntry file, byte[] content) {
        Optional<String> text = Texts.of(content);
        return new FileListing.File(
                path,
                file.size(),
                file.hash(),
                file.executable(),
                text.orElseGet(() -> Base64.getEncoder().encodeToString(content)),
                text.isPresent() ? "utf-8" : "base64");
    }
}
