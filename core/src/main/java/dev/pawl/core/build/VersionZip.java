package dev.pawl.core.build;

import static java.util.Objects.requireNonNull;

import dev.pawl.domain.build.Build;
import dev.pawl.domain.project.ProjectRef;
import dev.pawl.domain.version.FileEntry;
import dev.pawl.store.version.Blobs;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.Map;
import org.apache.commons.compress.archivers.zip.UnixStat;
import org.apache.commons.compress.archivers.zip.ZipArchiveEntry;
import org.apache.commons.compress.archivers.zip.ZipArchiveOutputStream;

/** One version as a zip file, read from the store as it is written. */
public final class VersionZip {
    private final Blobs blobs;
    private final ProjectRef project;
    private final Build build;
    private final Map<String, FileEntry> files;

    VersionZip(Blobs blobs, ProjectRef project, Build build, Map<String, FileEntry> files) {
        this.blobs = blobs;
        this.project = project;
        this.build = build;
        this.files = files;
    }

    public String fileName() {
        return project.name() + "-v" + build.version() + ".zip";
    }

    /** Closes the stream only on success, so that a failure never looks like a whole archive. */
    public void writeTo(OutputStream out) throws IOException {
        ZipArchiveOutputStream zip = new ZipArchiveOutputStream(out);
        try {
            blobs.readEach(project.tenant(), files, (path, content) -> add(zip, path, content));
        } catch (UncheckedIOException e) {
            throw e.getCause();
        }
        zip.close();
    }

    private void add(ZipArchiveOutputStream zip, String path, byte[] content) {
        ZipArchiveEntry entry = new ZipArchiveEntry(path);
        entry.setUnixMode(UnixStat.FILE_FLAG
                | (requireNonNull(files.get(path)).executable()
                        ? UnixStat.DEFAULT_DIR_PERM
                        : UnixStat.DEFAULT_FILE_PERM));
        entry.setTime(build.createdAt().toEpochMilli());
        entry.setSize(content.length);
        try {
            zip.putArchiveEntry(entry);
            zip.write(content);
            zip.closeArchiveEntry();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
