package dev.pawl.store.upkeep;

import dev.pawl.store.database.CommitListener;
import dev.pawl.store.database.Database;
import dev.pawl.store.database.Rows;
import dev.pawl.store.sandbox.CapacityWaits;
import dev.pawl.store.sandbox.SandboxRecord;
import dev.pawl.store.sandbox.Sandboxes;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import org.jdbi.v3.core.Handle;

/** What monitoring asks of the store. No read here grows with ended builds or paused sandboxes. */
public record HealthQueries(Database database, Sandboxes sandboxes) {
    /** How many builds are in a state, and for how long the oldest has been. */
    public record Backlog(int count, Duration oldest) {}

    public record Kind(SandboxRecord.Role role, SandboxRecord.State state) {}

    /**
     * The whole deployment at one moment.
     *
     * @param queued leaves out the builds that wait behind one of their own project, or behind its wait for room
     * @param sandboxes leaves out the paused ones
     * @param sweeps when each of cleanup's sweeps last succeeded
     */
    public record Reading(
            Backlog queued,
            Backlog running,
            Map<Kind, Integer> sandboxes,
            int waitingForRoom,
            Map<String, Instant> sweeps,
            boolean diskFull) {}

    public Reading read() {
        return database.read(handle -> new Reading(
                backlog(handle, "created_at", """
                        status = 'QUEUED' and not exists
                          (select 1 from builds where project = b.project and status = 'RUNNING')
                          and not exists (select 1 from waits where project = b.project and noted_at > %d)""".formatted(CapacityWaits.since())),
                backlog(handle, "started_at", "status = 'RUNNING'"),
                toMap(handle.select("""
                                select role, state, count(*) as n from sandboxes
                                where state in ('CLAIMED', 'BOOTED', 'SERVING', 'RELEASED') group by role, state""")
                        .map((row, context) -> Map.entry(
                                new Kind(
                                        SandboxRecord.Role.valueOf(row.getString("role")),
                                        SandboxRecord.State.valueOf(row.getString("state"))),
                                row.getInt("n")))
                        .list()),
                sandboxes.waiting() + new CapacityWaits(database).atTenantsLimits(),
                toMap(handle.select("select * from sweeps")
                        .map((row, context) -> Map.entry(row.getString("name"), Rows.instant(row, "succeeded_at")))
                        .list()),
                database.disk().isFull()));
    }

    public void sweepSucceeded(String name) {
        database.execute(
                "insert into sweeps values (?, ?) on conflict (name) do update set succeeded_at = excluded.succeeded_at",
                name,
                Database.now());
    }

    /** What {@link CommitListener#traceOfNewBuild} gave when the build was stored. */
    public Optional<String> traceOf(String projectId, int version) {
        return text("select trace from builds where project = ? and version = ?", projectId, version);
    }

    /** E2B's id of a sandbox, once it has one. */
    public Optional<String> sandboxId(String key) {
        return text("select e2b_id from sandboxes where id = ?", key);
    }

    private Optional<String> text(String query, Object... arguments) {
        return database.find(String.class, query, arguments);
    }

    private static Backlog backlog(Handle handle, String since, String condition) {
        long now = Database.now();
        // The first condition is that of the index of open builds, which SQLite uses only if it is repeated.
        return handle.select(
                        "select count(*) as n, coalesce(min(" + since + "), ?) as since from builds b"
                                + " where status in ('QUEUED', 'RUNNING') and " + condition,
                        now)
                .map((row, context) ->
                        new Backlog(row.getInt("n"), Duration.ofMillis(Math.max(0, now - row.getLong("since")))))
                .one();
    }

    private static <K, V> Map<K, V> toMap(List<Map.Entry<K, V>> entries) {
        return entries.stream().collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue));
    }
}
