package dev.pawl.store.database;

import dev.pawl.domain.Refusal;
import java.io.IOException;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.sqlite.SQLiteErrorCode;
import org.sqlite.SQLiteException;

/** Knows whether the database's disk is full, and keeps it possible to delete when it is. */
public final class Disk {
    private static final Logger LOG = LoggerFactory.getLogger(Disk.class);

    /** PostgreSQL cannot be asked for its free space, so a failed write is the only sign. */
    private static final Duration FAILURE_COUNTS_FOR = Duration.ofMinutes(1);

    private static final String POSTGRES_DISK_FULL = "53100";

    private final @Nullable SqliteSpace sqlite;
    private volatile boolean lacksRoom;
    private volatile Instant failedAt = Instant.EPOCH;

    Disk(@Nullable SqliteSpace sqlite) {
        this.sqlite = sqlite;
    }

    public static boolean caused(Throwable failure) {
        return Stream.iterate(failure, Objects::nonNull, Throwable::getCause).anyMatch(cause -> switch (cause) {
            case SQLiteException sqlite -> sqlite.getResultCode() == SQLiteErrorCode.SQLITE_FULL;
            case SQLException postgres -> POSTGRES_DISK_FULL.equals(postgres.getSQLState());
            case IOException file -> String.valueOf(file.getMessage()).contains("No space left on device");
            default -> false;
        });
    }

    public static Refusal refusal() {
        return new Refusal(
                Refusal.Code.STORAGE_FULL,
                "Pawl's disk is full, so nothing was stored. Delete projects that you no longer need, or have its operator add space.");
    }

    /** Measures anew. Call it every few seconds. */
    public boolean isFull() {
        if (sqlite == null) {
            return failedAt.plus(FAILURE_COUNTS_FOR).isAfter(Instant.now());
        }
        lacksRoom = !sqlite.hasRoom();
        return lacksRoom;
    }

    /** Keeps the last of the disk for deleting, and for work that was accepted. It costs nothing while there is room. */
    public void checkRoom() {
        if (lacksRoom && isFull()) {
            throw refusal();
        }
    }

    /** Runs a transaction that frees space. Its first failure gives up the reserve, which the second attempt can use. */
    public void evenIfFull(Runnable deletion) {
        try {
            deletion.run();
        } catch (RuntimeException e) {
            if (!caused(e)) {
                throw e;
            }
            deletion.run();
        }
    }

    void writeFailed() {
        if (failedAt.plus(FAILURE_COUNTS_FOR).isBefore(Instant.now())) {
            LOG.error("The database's disk is full. Add space, or delete projects.");
        }
        failedAt = Instant.now();
        if (sqlite != null) {
            lacksRoom = true;
            sqlite.free();
        }
    }
}
