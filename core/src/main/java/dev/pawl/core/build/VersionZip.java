package dev.pawl.core.build;

import java.io.IOException;
import java.io.OutputStream;
import java.time.Instant;
import org.apache.commons.compress.archivers.zip.UnixStat;
import org.apache.commons.compress.archivers.zip.ZipArchiveEntry;
import org.apache.commons.compress.archivers.zip.ZipArchiveOutputStream;

/** One version as a zip file, read from the store as it is written. */
public record VersionZip(String fileName, Instant createdAt, FileSet files) {
    /** Closes the stream only on success, so that a failure never looks like a whole archive. */
    public void writeTo(OutputStream out) throws IOException {
        ZipArchiveOutputStream zip = new ZipArchiveOutputStream(out);
        files.stream((path, file, content) -> {
            ZipArchiveEntry entry = new ZipArchiveEntry(path);
            entry.setUnixMode(
                    UnixStat.FILE_FLAG | (file.executable() ? UnixStat.DEFAULT_DIR_PERM : UnixStat.DEFAULT_FILE_PERM));
            entry.setTime(createdAt.toEpochMilli());
            entry.setSize(file.size());
            zip.putArchiveEntry(entry);
            content.get().transferTo(zip);
            zip.closeArchiveEntry();
        });
        zip.close();
    }
}
