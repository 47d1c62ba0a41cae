package dev.pawl.store.sandbox;

import dev.pawl.domain.project.Project;
import dev.pawl.domain.project.Wish;
import dev.pawl.store.command.Workspaces;
import dev.pawl.store.database.Cipher;
import dev.pawl.store.database.Database;
import dev.pawl.store.database.Rows;
import dev.pawl.store.project.Projects;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.jdbi.v3.core.Handle;

/** Who owns which sandbox. A write that takes an epoch is refused, and returns false, if a later one has written. */
public record Sandboxes(Database database, Cipher cipher, Projects projects) {
    /** A crash this long after the last one starts the count again. */
    private static final Duration CRASH_MEMORY = Duration.ofMinutes(10);

    private static final String ANY_TENANT = "";

    public Optional<SandboxRecord> get(String key) {
        return select("id = ?", key).stream().findFirst();
    }

    public List<SandboxRecord> of(String projectId) {
        return select("project = ?", projectId);
    }

    /** The way in to the sandbox that visitors are sent to, if there is one. */
    public Optional<SandboxRecord.Access> serving(Project project) {
        return Optional.ofNullable(project.sandbox())
                .flatMap(this::get)
                .filter(sandbox -> sandbox.state() == SandboxRecord.State.SERVING)
                .map(SandboxRecord::access);
    }

    /** The sandbox that the project has for commands, if any. */
    public Optional<SandboxRecord> workspace(String projectId) {
        return select("project = ? and role = 'WORKSPACE' and state != 'RELEASED' order by created_at", projectId)
                .stream()
                .findFirst();
    }

    /** Records ownership before a create, and counts the create. Empty if the claim was released meanwhile. */
    public Optional<SandboxRecord> claim(
            String projectId, String key, SandboxRecord.Role role, String template, long epoch) {
        return database.write(projectId, handle -> {
            long now = Database.now();
            handle.execute("""
                    insert into sandboxes (id, project, role, template, state, data, epoch, created_at, state_since)
                    select ?, id, ?, ?, 'CLAIMED', 'NONE', ?, ?, ? from projects where id = ? on conflict do nothing""", key, role, template, epoch, now, now, projectId);
            handle.execute("update sandboxes set creates = creates + 1 where id = ? and state = 'CLAIMED'", key);
            return held(key);
        });
    }

    /** Unless it was released. */
    public Optional<SandboxRecord> held(String key) {
        return get(key).filter(sandbox -> sandbox.state() != SandboxRecord.State.RELEASED);
    }

    public Optional<SandboxRecord> thatWas(String spareId) {
        return select("spare = ?", spareId).stream().findFirst();
    }

    /** Takes back the count of a create that E2B plainly refused. A spare is there even so. */
    public void refused(String key) {
        set("creates = creates - 1 where id = ? and state = 'CLAIMED' and spare is null", key);
    }

    /** The first reply to be stored wins. Any other sandbox with this key is a duplicate. */
    public boolean created(String key, SandboxRecord.Access access) {
        long now = Database.now();
        return set(
                "state = 'BOOTED', e2b_id = ?, access = ?, waiting = false, renewed_at = ?, metered_at = ?, state_since = ? where id = ? and state = 'CLAIMED'",
                access.sandboxId(),
                cipher.seal(access, key),
                now,
                now,
                now,
                key);
    }

    /** Work on the sandbox begins: until it is settled again, it needs repair if that work is cut short. */
    public boolean unsettle(String key, long epoch) {
        return set("settled = false, epoch = ? where id = ? and epoch <= ? and state != 'RELEASED'", epoch, key, epoch);
    }

    public boolean settle(String key, long epoch) {
        return set("settled = true where id = ? and epoch = ? and state = 'SERVING'", key, epoch);
    }

    /** Sends the project's visitors to this sandbox. The one that it replaces is left with no use. */
    public boolean serve(String projectId, String key, long epoch) {
        return database.write(projectId, handle -> {
            boolean serving = move(
                    projectId,
                    key,
                    epoch,
                    SandboxRecord.State.SERVING,
                    ", data = case when data in ('UNSAVED', 'DISCARDED') then data else 'LIVE' end");
            if (serving) {
                projects.set(projectId, "sandbox = ?", key);
            }
            return serving;
        });
    }

    public boolean paused(String projectId, String key, long epoch) {
        return move(projectId, key, epoch, SandboxRecord.State.PAUSED, ", settled = false, capped = false");
    }

    public boolean resumed(String projectId, String key, long epoch) {
        return move(
                projectId,
                key,
                epoch,
                SandboxRecord.State.BOOTED,
                ", settled = false, waiting = false, capped = false, renewed_at = " + Database.now());
    }

    /** Disowns the sandbox. Its row stays until {@link #forget}, so that a failed kill is tried again. */
    public boolean release(String projectId, String key, long epoch) {
        return database.write(projectId, handle -> {
            move(projectId, key, epoch, SandboxRecord.State.RELEASED, ", waiting = false");
            boolean released = get(key).filter(sandbox -> sandbox.state() == SandboxRecord.State.RELEASED)
                    .isPresent();
            if (released) {
                projects.set(projectId, "sandbox = nullif(sandbox, ?)", key);
            }
            return released;
        });
    }

    public void forget(String key) {
        database.execute("delete from sandboxes where id = ? and state = 'RELEASED'", key);
    }

    public void renewed(String key, boolean capped) {
        database.write(handle -> {
            meter(handle, key);
            return set("renewed_at = ?, capped = ? where id = ?", Database.now(), capped, key);
        });
    }

    /** Notes that a settled sandbox needs a look. False if work on it is under way, which will find out itself. */
    public boolean doubt(String key, long epoch) {
        return set("settled = false where id = ? and epoch = ? and settled", key, epoch);
    }

    public void countCrash(String key) {
        long now = Database.now();
        set(
                "crashes = case when crashed_at > ? then crashes + 1 else 1 end, crashed_at = ? where id = ?",
                now - CRASH_MEMORY.toMillis(),
                now,
                key);
    }

    public void forgiveCrashes(String key) {
        set("crashes = 0, probation_ms = 0, crashed_at = ? where id = ?", Database.now(), key);
    }

    public void setProbation(String key, Duration time) {
        set("probation_ms = ? where id = ?", time.toMillis(), key);
    }

    /** Refused if the data has left the state in which the caller saw it. */
    public boolean moveData(SandboxRecord seen, SandboxRecord.Data to, long forEpoch) {
        return set(
                "data = ?, data_epoch = ? where id = ? and epoch = ? and data = ?",
                to,
                forEpoch,
                seen.key(),
                seen.epoch(),
                seen.data());
    }

    /** Puts off the pause that the plan's limit on one run asks for, until the next renewal. */
    public void uncap(String key) {
        set("capped = false where id = ?", key);
    }

    /** Only one reader stores each part of the log. */
    public boolean advanceLog(String key, long from, long to) {
        return set("log_offset = ? where id = ? and log_offset = ?", to, key, from);
    }

    /**
     * Notes that a sandbox waits for a slot of the plan, and asks the longest-idle project to pause unless enough are
     * pausing already. Returns that project.
     */
    public Optional<Project> makeRoomFor(String key, Instant idleSince) {
        set("waiting = true where id = ? and state != 'RELEASED'", key);
        return database.write(handle -> {
            // A spare that is being made gives its slot up by itself.
            int spares = handle.select("select count(*) from spares where state = 'MAKING' and access is not null")
                    .mapTo(int.class)
                    .one();
            return waiting() > spares + pausing(ANY_TENANT) ? pauseIdlest(ANY_TENANT, idleSince) : Optional.empty();
        });
    }

    /** The same for a tenant that is at its own limit: one of its own projects pauses, and one at a time. */
    public Optional<Project> makeRoomIn(String tenant, Instant idleSince) {
        return database.write(handle -> pausing(tenant) == 0 ? pauseIdlest(tenant, idleSince) : Optional.empty());
    }

    private int pausing(String tenant) {
        return database.find(int.class, """
                select count(*) from sandboxes s join projects p on p.id = s.project
                  left join workspaces w on w.project = p.id
                where s.state in ('BOOTED', 'SERVING') and ? in ('', p.tenant)
                  and (s.state = 'SERVING' and p.sandbox = s.id and p.wish in ('PAUSE', 'STOP')
                    or s.role = 'WORKSPACE' and s.state = 'BOOTED' and w.wish in ('PAUSE', 'STOP')
                      and not exists (select 1 from commands where project = p.id and ended_at is null))""", tenant).orElseThrow();
    }

    /** A workspace goes before a preview, which somebody may be looking at. */
    private Optional<Project> pauseIdlest(String tenant, Instant idleSince) {
        Optional<Project> workspace =
                projects.select("""
                p.id = (select w.project from sandboxes o join workspaces w on w.project = o.project
                    join projects q on q.id = w.project
                  where o.role = 'WORKSPACE' and o.state = 'BOOTED' and w.wish is null and w.active_at < ?
                    and ? in ('', q.tenant)
                    and not exists (select 1 from commands where project = w.project and ended_at is null)
                  order by w.active_at limit 1)""", idleSince.toEpochMilli(), tenant).stream().findFirst();
        if (workspace.isPresent()) {
            new Workspaces(database, projects).wish(workspace.get().id(), Wish.PAUSE);
            return workspace;
        }
        Optional<Project> preview =
                projects.select("""
                s.state = 'SERVING' and p.id = s.project and p.wish is null and p.active_at < ? and ? in ('', p.tenant)
                  and not exists (select 1 from builds where project = p.id and status in ('QUEUED', 'RUNNING'))
                order by p.active_at limit 1""", idleSince.toEpochMilli(), tenant).stream().findFirst();
        preview.ifPresent(project -> projects.wish(project.id(), Wish.PAUSE));
        return preview;
    }

    /** Whether any sandbox waits for a slot of the plan. */
    public boolean anyWaits() {
        return waiting() > 0;
    }

    /** A paused sandbox keeps its flag when the work that wanted it gives up, so that work must still be there. */
    public int waiting() {
        return database.find(int.class, """
                select count(*) from sandboxes s join projects p on p.id = s.project
                where s.waiting and (s.state = 'CLAIMED' or s.state = 'PAUSED' and (p.state = 'STARTING'
                  or s.role = 'WORKSPACE' and exists (select 1 from commands where project = p.id and ended_at is null)))""").orElseThrow();
    }

    private boolean move(String projectId, String key, long epoch, SandboxRecord.State state, String more) {
        return database.write(projectId, handle -> {
            meter(handle, key);
            boolean moved = set(
                    "state = ?, state_since = ?, epoch = ?" + more
                            + " where id = ? and epoch <= ? and state != 'RELEASED'",
                    state,
                    Database.now(),
                    epoch,
                    key,
                    epoch);
            projects.refreshState(projectId);
            return moved;
        });
    }

    /** Reports the time that a sandbox was awake since this was last called. Call it before its state changes. */
    private void meter(Handle handle, String key) {
        long now = Database.now();
        handle.select("select role, state, metered_at from sandboxes where id = ?", key)
                .map((row, context) -> new Meter(
                        SandboxRecord.Role.valueOf(row.getString("role")),
                        SandboxRecord.State.valueOf(row.getString("state")).isAwake(),
                        row.getLong("metered_at")))
                .findOne()
                .filter(last ->
                        last.at() < now && set("metered_at = ? where id = ? and metered_at = ?", now, key, last.at()))
                .filter(Meter::awake)
                .ifPresent(last -> handle.afterCommit(
                        () -> database.witness().sandboxRan(last.role(), Duration.ofMillis(now - last.at()))));
    }

    private record Meter(SandboxRecord.Role role, boolean awake, long at) {}

    private boolean set(String assignmentsAndCondition, Object... arguments) {
        return database.execute("update sandboxes set " + assignmentsAndCondition, arguments) > 0;
    }

    private List<SandboxRecord> select(String condition, Object... arguments) {
        return database.read(handle -> handle.select("select * from sandboxes where " + condition, arguments)
                .map((row, context) -> map(row))
                .list());
    }

    private SandboxRecord map(ResultSet row) throws SQLException {
        String key = row.getString("id");
        byte[] access = row.getBytes("access");
        return new SandboxRecord(
                key,
                row.getString("project"),
                SandboxRecord.Role.valueOf(row.getString("role")),
                row.getString("template"),
                row.getString("spare"),
                SandboxRecord.State.valueOf(row.getString("state")),
                access == null ? null : cipher.open(access, key, SandboxRecord.Access.class),
                row.getLong("epoch"),
                row.getInt("creates"),
                row.getBoolean("settled"),
                row.getBoolean("capped"),
                row.getInt("crashes"),
                Rows.instant(row, "crashed_at"),
                Duration.ofMillis(row.getLong("probation_ms")),
                SandboxRecord.Data.valueOf(row.getString("data")),
                row.getLong("data_epoch"),
                Rows.instant(row, "renewed_at"),
                row.getLong("log_offset"),
                Rows.instant(row, "created_at"));
    }
}
