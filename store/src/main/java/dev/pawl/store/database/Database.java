package dev.pawl.store.database;

import com.zaxxer.hikari.HikariConfig;
import com.zaxxer.hikari.HikariDataSource;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Consumer;
import java.util.function.Function;
import org.flywaydb.core.Flyway;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.Jdbi;
import org.jdbi.v3.core.mapper.RowMapper;
import org.jdbi.v3.core.statement.StatementExceptions;
import org.jspecify.annotations.Nullable;
import org.sqlite.SQLiteConfig;

/** Connections and transactions. A call inside another joins its transaction. */
public final class Database implements AutoCloseable {
    private static final int CONNECTIONS = 16;
    /** Frees the locks of a process that froze, or lost its network, in a transaction. None may wait on other work. */
    private static final String END_ABANDONED_TRANSACTIONS =
            "set idle_in_transaction_session_timeout = '5s'; set tcp_user_timeout = '10s'";

    private final boolean postgres;
    private final HikariDataSource pool;
    private final Jdbi jdbi;
    private final ChangeNotices changes;
    private final Disk disk;
    private volatile CommitListener witness = new CommitListener() {};

    /** SQLite has one writer, and makes the others poll. A queue here is fair and wakes them at once. */
    private final ReentrantLock sqliteWriter = new ReentrantLock(true);

    public Database(String jdbcUrl) {
        postgres = jdbcUrl.startsWith("jdbc:postgresql:");
        if (!postgres && !jdbcUrl.startsWith("jdbc:sqlite:")) {
            throw new IllegalArgumentException("The database URL must start with jdbc:sqlite: or jdbc:postgresql:");
        }
        HikariConfig config = new HikariConfig();
        config.setJdbcUrl(jdbcUrl);
        config.setMaximumPoolSize(CONNECTIONS);
        config.setMinimumIdle(2);
        if (postgres) {
            config.setConnectionInitSql(END_ABANDONED_TRANSACTIONS);
            // In seconds. A server that failed over may never answer, and never close the connection.
            config.addDataSourceProperty("socketTimeout", "120");
            // A batch that fails would quote its arguments, and those can be whole files.
            config.addDataSourceProperty("logServerErrorDetail", "false");
        } else {
            config.setDataSourceProperties(sqlite().toProperties());
        }
        pool = new HikariDataSource(config);
        // A migration keeps its lock in an idle transaction, so on PostgreSQL it needs connections with no limits.
        (postgres
                        ? Flyway.configure().dataSource(jdbcUrl, null, null)
                        : Flyway.configure().dataSource(pool))
                .lockRetryCount(-1)
                .locations("classpath:dev/pawl/store/migrations")
                .placeholders(Map.of("bytewise", postgres ? "collate \"C\"" : ""))
                .load()
                .migrate();
        jdbi = Jdbi.create(pool);
        // By default a failure quotes the statement's arguments, which would put users' data in the log.
        jdbi.getConfig(StatementExceptions.class).setMessageRendering(StatementExceptions.MessageRendering.NONE);
        disk = new Disk(postgres ? null : new SqliteSpace(jdbi));
        changes = postgres ? ChangeNotices.acrossProcesses(jdbcUrl) : ChangeNotices.inProcess();
    }

    private static SQLiteConfig sqlite() {
        SQLiteConfig config = new SQLiteConfig();
        config.setJournalMode(SQLiteConfig.JournalMode.WAL);
        config.setSynchronous(SQLiteConfig.SynchronousMode.FULL);
        config.setTransactionMode(SQLiteConfig.TransactionMode.IMMEDIATE);
        config.setBusyTimeout(30_000);
        config.enforceForeignKeys(true);
        return config;
    }

    public ChangeNotices changes() {
        return changes;
    }

    /** Differs for a copy in another file, or in another database of the same server. */
    public String place() {
        return postgres
                ? find(String.class, "select oid || ' ' || datname from pg_database where datname = current_database()")
                        .orElseThrow()
                : SqliteSpace.file(jdbi);
    }

    public Disk disk() {
        return disk;
    }

    public CommitListener witness() {
        return witness;
    }

    public void reportTo(CommitListener value) {
        witness = value;
    }

    public <T> T read(Function<Handle, T> query) {
        return jdbi.withHandle(query::apply);
    }

    public <T> List<T> list(RowMapper<T> rows, String sql, @Nullable Object... arguments) {
        return read(handle -> handle.select(sql, arguments).map(rows).list());
    }

    public <T> List<T> list(Class<T> column, String sql, @Nullable Object... arguments) {
        return read(handle -> handle.select(sql, arguments).mapTo(column).list());
    }

    public <T> Optional<T> find(Class<T> column, String sql, @Nullable Object... arguments) {
        return read(handle -> handle.select(sql, arguments).mapTo(column).findOne());
    }

    public <T> T write(Function<Handle, T> transaction) {
        if (postgres) {
            return inTransaction(transaction);
        }
        sqliteWriter.lock();
        try {
            return inTransaction(transaction);
        } finally {
            sqliteWriter.unlock();
        }
    }

    private <T> T inTransaction(Function<Handle, T> transaction) {
        try {
            return jdbi.inTransaction(transaction::apply);
        } catch (RuntimeException e) {
            if (Disk.caused(e)) {
                disk.writeFailed();
            }
            throw e;
        }
    }

    /** Writes to one project take turns, and its listeners hear of each after it commits. */
    public <T> T write(String projectId, Function<Handle, T> transaction) {
        return write(handle -> {
            if (postgres) {
                handle.select(
                                "select pg_notify(?, id) from projects where id = ? for no key update",
                                ChangeNotices.CHANNEL,
                                projectId)
                        .mapToMap()
                        .list();
            } else {
                handle.afterCommit(() -> changes.announce(projectId));
            }
            return transaction.apply(handle);
        });
    }

    public void update(String projectId, Consumer<Handle> transaction) {
        write(projectId, handle -> {
            transaction.accept(handle);
            return true;
        });
    }

    /** Gives the number of rows that it changed. */
    public int execute(String sql, @Nullable Object... arguments) {
        return write(handle -> handle.execute(sql, arguments));
    }

    public void executeIn(String projectId, String sql, @Nullable Object... arguments) {
        update(projectId, handle -> handle.execute(sql, arguments));
    }

    public static long now() {
        return Instant.now().toEpochMilli();
    }

    @Override
    public void close() {
        changes.close();
        pool.close();
    }
}
