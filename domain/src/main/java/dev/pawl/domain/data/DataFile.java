package dev.pawl.domain.data;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One entry of a save. A link's content is its target.
 *
 * @param path from the project's root, or beneath {@code @data/} for PAWL_DATA_DIR
 * @param source the hash of the version's file that it stands in place of
 * @param generated whether an install or a build tool made it. A rollback needs it, and a new sandbox makes its own.
 * @param chunks the hashes of its content's parts
 */
public record DataFile(
        String path,
        Kind kind,
        long size,
        int mode,
        long modifiedMs,
        @Nullable String source,
        boolean generated,
        List<String> chunks) {
    public enum Kind {
        FILE,
        LINK,
        /** An empty one. */
        FOLDER,
        /** A file of the version that the app has removed. */
        DELETED
    }

    /** Whether it holds something that the app made. */
    public boolean isData() {
        return !generated && (kind == Kind.FILE || kind == Kind.LINK);
    }

    public DataFile inPlaceOf(@Nullable String otherSource) {
        return new DataFile(path, kind, size, mode, modifiedMs, otherSource, generated, chunks);
    }

    /** The SQLite database that this is the log or journal of, or else its own path. */
    public String database() {
        return path.replaceFirst("-(?:wal|journal)$", "");
    }
}
