package dev.pawl.store.database;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.jdbi.v3.core.Jdbi;
import org.jdbi.v3.core.JdbiException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The room that a SQLite database has. A file beside it holds some back, since even a delete writes to the log. */
final class SqliteSpace {
    private static final Logger LOG = LoggerFactory.getLogger(SqliteSpace.class);
    private static final int RESERVE_BYTES = 8 << 20;
    private static final long LEAST_ROOM = 64 << 20;

    private final Jdbi jdbi;
    private final Path reserve;

    SqliteSpace(Jdbi jdbi) {
        this.jdbi = jdbi;
        reserve = Path.of(file(jdbi) + "-reserve").toAbsolutePath();
    }

    static String file(Jdbi jdbi) {
        return jdbi.withHandle(handle -> handle.createQuery("select file from pragma_database_list where name = 'main'")
                .mapTo(String.class)
                .one());
    }

    /** Also makes the reserve, once the disk can spare it. */
    boolean hasRoom() {
        long onDisk = requireNonNull(reserve.getParent()).toFile().getUsableSpace();
        if (onDisk >= LEAST_ROOM && !Files.exists(reserve)) {
            try {
                Files.write(reserve, new byte[RESERVE_BYTES]);
            } catch (IOException e) {
                LOG.warn("Could not write {}: {}", reserve, e.getMessage());
            }
        }
        // What is deleted leaves free pages in the file, which never shrinks.
        return onDisk >= LEAST_ROOM
                || onDisk
                                + ask(
                                        "select freelist_count * page_size from pragma_freelist_count, pragma_page_size",
                                        long.class)
                        >= LEAST_ROOM;
    }

    /** Gives back the reserve, and what a failed write has left in the log. */
    void free() {
        try {
            Files.deleteIfExists(reserve);
            ask("pragma wal_checkpoint(truncate)", int.class);
        } catch (IOException | JdbiException e) {
            LOG.debug("Could not free space", e);
        }
    }

    private <T> T ask(String query, Class<T> type) {
        return jdbi.withHandle(handle -> handle.createQuery(query).mapTo(type).one());
    }
}
