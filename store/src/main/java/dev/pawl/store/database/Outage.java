package dev.pawl.store.database;

import java.sql.SQLException;
import java.sql.SQLTransientException;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.sqlite.SQLiteException;

/** Tells a fault of the database, which will pass or be mended, from a fault in what was asked of it. */
public final class Outage {
    /**
     * PostgreSQL's states for a lost connection, a transaction that gave way, exhausted resources, a shutdown, a failed
     * disk, a standby after a failover, a transaction that stood idle, and a lock that was not to be had.
     */
    private static final Pattern POSTGRES = Pattern.compile("(08|40|53|57|58)...|25006|25P03|55P03");

    /** SQLite's codes for busy, locked, out of memory, read-only, a failed disk, a full one, and a missing file. */
    private static final Set<Integer> SQLITE = Set.of(5, 6, 7, 8, 10, 13, 14);

    private Outage() {}

    public static boolean caused(Throwable failure) {
        return Stream.iterate(failure, Objects::nonNull, Throwable::getCause).anyMatch(cause -> switch (cause) {
            case SQLTransientException _ -> true;
            case SQLiteException sqlite -> SQLITE.contains(sqlite.getErrorCode());
            case SQLException postgres ->
                POSTGRES.matcher(String.valueOf(postgres.getSQLState())).matches();
            default -> false;
        });
    }
}
