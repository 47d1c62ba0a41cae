package dev.pawl.store.project;

import dev.pawl.domain.Hashes;
import dev.pawl.domain.Refusal;
import dev.pawl.domain.build.BuildError;
import dev.pawl.domain.project.Project;
import dev.pawl.domain.project.ProjectRef;
import dev.pawl.domain.project.ProjectState;
import dev.pawl.domain.project.Settings;
import dev.pawl.domain.project.Wish;
import dev.pawl.store.database.Cipher;
import dev.pawl.store.database.Database;
import dev.pawl.store.database.Rows;
import dev.pawl.store.database.StoredJson;
import dev.pawl.store.tenant.Quotas;
import dev.pawl.store.tenant.Withdrawal;
import dev.pawl.store.tenant.Withdrawals;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Stream;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.statement.StatementContext;
import org.jspecify.annotations.Nullable;

/** Projects, and the intents that their workflows have yet to act on. */
public record Projects(
        Database database,
        Cipher cipher,
        Quotas quotas,
        Events events,
        StoredSettings storedSettings,
        Withdrawals withdrawals) {
    private static final String SELECT = """
            select p.id, p.tenant, p.name, p.state, p.preview_label, p.head_version, p.live_version, p.sandbox, p.last_error,
              p.pause_after_seconds, p.wish, p.wish_number, p.active_at, p.visited, p.deleted, p.created_at, p.updated_at, s.e2b_id
            from projects p left join sandboxes s on s.id = p.sandbox where\s""";
    private static final int LABEL_BYTES = 16;
    private static final int MAX_PAUSE_AFTER_SECONDS = 7 * 24 * 3600;

    /** A project whose workflow must be told to look again, and how many intents that would cover. */
    public record Unsignalled(ProjectRef project, long intents) {}

    /** Finds deleted projects too, until they are purged. */
    public Optional<Project> byId(String id) {
        return select("p.id = ?", id).stream().findFirst();
    }

    /** Unless it was deleted. */
    public Optional<Project> present(String id) {
        return byId(id).filter(project -> !project.deleted());
    }

    public boolean isLive(String projectId, int version) {
        return byId(projectId).map(Project::liveVersion).equals(Optional.of(version));
    }

    public Optional<Project> byName(String tenant, String name) {
        return select("p.tenant = ? and p.name = ? and not p.deleted", tenant, name).stream()
                .findFirst();
    }

    public Optional<Project> byPreviewLabel(String label) {
        return select("p.preview_label = ? and not p.deleted", label).stream().findFirst();
    }

    /** A page in the order of names. The first comes after the empty name. */
    public List<Project> list(String tenant, String afterName, int limit) {
        return select(
                "p.tenant = ? and p.name > ? and not p.deleted order by p.name limit ?", tenant, afterName, limit);
    }

    public List<Project> select(String condition, Object... arguments) {
        return database.list(Projects::map, SELECT + condition, arguments);
    }

    /** The project with this name, made if it is new, and locked for the rest of the transaction. */
    public Project obtain(Handle handle, String tenant, String name) {
        ProjectRef.checkName(name);
        while (true) {
            Optional<Project> locked =
                    byName(tenant, name).flatMap(found -> database.write(found.id(), same -> present(found.id())));
            if (locked.isPresent()) {
                return locked.get();
            }
            quotas.checkNewProject(tenant);
            String id = UUID.randomUUID().toString();
            long now = Database.now();
            handle.execute(
                    """
                    insert into projects (id, tenant, name, preview_label, state, settings, pause_after_seconds,
                                          active_at, created_at, updated_at)
                    values (?, ?, ?, ?, 'STOPPED', ?, ?, ?, ?, ?) on conflict do nothing""",
                    id,
                    tenant,
                    name,
                    Hashes.randomToken(),
                    cipher.seal(Settings.DEFAULTS, id),
                    Project.DEFAULT_PAUSE_AFTER_SECONDS,
                    now,
                    now,
                    now);
        }
    }

    /** Head's settings, or those that the first version will get. */
    public Settings settings(String id) {
        return storedSettings.ofHead(id);
    }

    public void setPauseAfter(String id, int seconds) {
        if (seconds < 0 || seconds > MAX_PAUSE_AFTER_SECONDS) {
            throw new Refusal(
                    Refusal.Code.INVALID_SETTINGS,
                    "pauseAfterSeconds must be from 0 to " + MAX_PAUSE_AFTER_SECONDS + ".");
        }
        intend(id, "pause_after_seconds = ?, visited = false", seconds);
    }

    public void wish(String id, Wish wish) {
        intend(id, "wish = ?, wish_number = wish_number + 1", wish);
    }

    /** A visitor's wish, which gives way to any that is pending. */
    public void wakeForVisit(String id) {
        database.update(
                id,
                handle -> byId(id).filter(project -> project.wish() == null).ifPresent(project -> wish(id, Wish.WAKE)));
    }

    public void fulfilWish(String id, long wishNumber) {
        database.update(id, handle -> {
            handle.execute("update projects set wish = null where id = ? and wish_number = ?", id, wishNumber);
            refreshState(id);
        });
    }

    /** Frees the name at once. The workflow removes the sandboxes, and then the data. */
    public void delete(String id) {
        database.disk()
                .evenIfFull(() -> database.update(id, _ -> delete(withdrawals.add(Withdrawal.Kind.PROJECT, id))));
    }

    public void delete(Withdrawal withdrawal) {
        present(withdrawal.subject()).ifPresent(project -> {
            events.deleting(project.id());
            intend(project.id(), "deleted = true");
        });
    }

    public void purge(String id) {
        database.executeIn(id, "delete from projects where id = ? and deleted", id);
    }

    /** The preview's, and those of its services. */
    public void replaceUrls(String id) {
        database.update(id, _ -> replaceUrls(withdrawals.add(Withdrawal.Kind.PREVIEW_URL, id)));
    }

    /** The label follows from the withdrawal, so a restore that repeats it keeps the URL that visitors have by now. */
    public void replaceUrls(Withdrawal withdrawal) {
        String id = withdrawal.subject();
        if (present(id).isEmpty()) {
            return;
        }
        set(id, "preview_label = ?", HexFormat.of().formatHex(cipher.derive("label " + withdrawal.id(), LABEL_BYTES)));
        database.executeIn(id, "delete from service_labels where project = ?", id);
        events.notice(id, Event.Notice.PREVIEW_URL_REPLACED, "The preview has a new URL. The old one no longer works.");
    }

    /** Restarts the idle timer. Callers throttle it. */
    public void recordVisit(String id) {
        database.execute("update projects set active_at = ?, visited = true where id = ?", Database.now(), id);
    }

    public void setLastError(String id, @Nullable BuildError error) {
        set(id, "last_error = ?", StoredJson.write(error));
    }

    /** Reserves an epoch for a piece of work, and the one after it for that work's compensation. */
    public long nextEpoch(String id) {
        return database.write(id, handle -> {
            handle.execute("update projects set epoch = epoch + 2 where id = ?", id);
            return handle.select("select epoch from projects where id = ?", id)
                    .mapTo(long.class)
                    .one();
        });
    }

    /** Asks for a signal to the project's workflow, with nothing else changed. */
    public void nudge(String id) {
        database.executeIn(id, "update projects set intents = intents + 1 where id = ?", id);
    }

    public List<Unsignalled> unsignalled(int limit) {
        return database.read(handle -> handle.select(
                        "select id, tenant, name, intents from projects where intents > signalled limit ?", limit)
                .map((row, context) -> new Unsignalled(ref(row), row.getLong("intents")))
                .list());
    }

    public void markSignalled(Unsignalled sent) {
        database.execute(
                "update projects set signalled = ? where id = ? and signalled < ?",
                sent.intents(),
                sent.project().id(),
                sent.intents());
    }

    /** A change that the workflow must hear of. */
    public void intend(String id, String assignments, @Nullable Object... values) {
        set(id, assignments + ", intents = intents + 1", values);
    }

    public void set(String id, String assignments, @Nullable Object... values) {
        Object[] arguments = Stream.concat(Arrays.stream(values), Stream.of(Database.now(), id))
                .toArray();
        database.update(id, handle -> {
            handle.execute("update projects set " + assignments + ", updated_at = ? where id = ?", arguments);
            refreshState(id);
        });
    }

    /** The state follows from the sandbox, the builds and the wish. Call this after changing any of them. */
    public void refreshState(String id) {
        database.update(
                id,
                handle -> handle.select("""
                        select derived from (
                          select p.state, case
                            when s.state = 'SERVING' then 'RUNNING'
                            when s.state = 'BOOTED' or p.wish in ('WAKE', 'RESTART') then 'STARTING'
                            when exists (select 1 from builds where project = p.id and status in ('QUEUED', 'RUNNING'))
                              then 'STARTING'
                            when s.state = 'PAUSED' then 'PAUSED'
                            else 'STOPPED' end as derived
                          from projects p left join sandboxes s on s.id = p.sandbox where p.id = ?) as states
                        where derived != state""", id)
                        .mapTo(ProjectState.class)
                        .findOne()
                        .ifPresent(state -> {
                            handle.execute(
                                    "update projects set state = ?, updated_at = ? where id = ?",
                                    state,
                                    Database.now(),
                                    id);
                            events.project(id, state);
                        }));
    }

    private static ProjectRef ref(ResultSet row) throws SQLException {
        return new ProjectRef(row.getString("id"), row.getString("tenant"), row.getString("name"));
    }

    private static Project map(ResultSet row, StatementContext context) throws SQLException {
        String wish = row.getString("wish");
        return new Project(
                ref(row),
                ProjectState.valueOf(row.getString("state")),
                row.getString("preview_label"),
                row.getInt("head_version"),
                Rows.integer(row, "live_version"),
                row.getString("sandbox"),
                row.getString("e2b_id"),
                StoredJson.read(row.getString("last_error"), BuildError.class),
                row.getInt("pause_after_seconds"),
                wish == null ? null : Wish.valueOf(wish),
                row.getLong("wish_number"),
                Rows.instant(row, "active_at"),
                row.getBoolean("visited"),
                row.getBoolean("deleted"),
                Rows.instant(row, "created_at"),
                Rows.instant(row, "updated_at"));
    }
}
