package dev.pawl.store.database;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Arrays;
import java.util.Map;
import java.util.Properties;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.postgresql.PGConnection;
import org.postgresql.PGNotification;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Tells listeners that a project was written to: by any process on PostgreSQL, and by this one on SQLite. */
public final class ChangeNotices {
    static final String CHANNEL = "pawl_projects";

    private static final Logger LOG = LoggerFactory.getLogger(ChangeNotices.class);
    private static final int PROBE_MILLIS = 2000;

    /** Ends a subscription. */
    public interface Subscription extends AutoCloseable {
        @Override
        void close();
    }

    private final Map<String, Set<Runnable>> listeners = new ConcurrentHashMap<>();
    private final ScheduledExecutorService receiver = Executors.newSingleThreadScheduledExecutor(
            Thread.ofPlatform().name("store-changes").daemon().factory());

    private ChangeNotices() {}

    static ChangeNotices inProcess() {
        return new ChangeNotices();
    }

    @SuppressWarnings("FutureReturnValueIgnored") // It reports its own failures, and ends with the executor.
    static ChangeNotices acrossProcesses(String jdbcUrl) {
        ChangeNotices changes = new ChangeNotices();
        changes.receiver.scheduleWithFixedDelay(() -> changes.receive(jdbcUrl), 0, 1, TimeUnit.SECONDS);
        return changes;
    }

    /** The listener must not block or use the store: it only learns that there may be something new to read. */
    public Subscription subscribe(String projectId, Runnable listener) {
        listeners.compute(projectId, (id, known) -> {
            Set<Runnable> all = known == null ? ConcurrentHashMap.newKeySet() : known;
            all.add(listener);
            return all;
        });
        return () -> listeners.computeIfPresent(projectId, (id, all) -> {
            all.remove(listener);
            return all.isEmpty() ? null : all;
        });
    }

    void announce(String projectId) {
        for (Runnable listener : listeners.getOrDefault(projectId, Set.of())) {
            try {
                listener.run();
            } catch (RuntimeException e) {
                LOG.warn("A listener of project {} failed", projectId, e);
            }
        }
    }

    private void receive(String jdbcUrl) {
        Properties settings = new Properties();
        settings.setProperty("ApplicationName", "pawl-changes");
        settings.setProperty("socketTimeout", "10");
        try (Connection connection = DriverManager.getConnection(jdbcUrl, settings);
                Statement statement = connection.createStatement()) {
            statement.execute("listen " + CHANNEL);
            // Anything may have been written while there was no connection.
            listeners.keySet().forEach(this::announce);
            while (!receiver.isShutdown()) {
                PGNotification[] notifications =
                        connection.unwrap(PGConnection.class).getNotifications(PROBE_MILLIS);
                if (notifications.length == 0 && !connection.isValid(PROBE_MILLIS / 1000)) {
                    return;
                }
                Arrays.stream(notifications)
                        .map(PGNotification::getParameter)
                        .distinct()
                        .forEach(this::announce);
            }
        } catch (SQLException e) {
            if (!receiver.isShutdown()) {
                LOG.warn("Lost the database's notifications, and will listen again: {}", e.getMessage());
            }
        }
    }

    void close() {
        receiver.shutdownNow();
    }
}
