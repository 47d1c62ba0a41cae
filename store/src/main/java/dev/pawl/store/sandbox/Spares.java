package dev.pawl.store.sandbox;

import static java.util.Objects.requireNonNull;

import dev.pawl.domain.Hashes;
import dev.pawl.domain.build.Blueprint;
import dev.pawl.domain.build.Footprint;
import dev.pawl.store.database.Cipher;
import dev.pawl.store.database.Database;
import dev.pawl.store.database.Rows;
import dev.pawl.store.database.StoredJson;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/** Each tenant's pool of spares. To retire one is to delete its row, which leaves its sandbox with no owner. */
public record Spares(Database database, Cipher cipher) {
    public static final int PER_TENANT = 20;
    public static final int PER_BLUEPRINT = 4;
    private static final Duration KEPT_FOR = Duration.ofDays(3);
    private static final Duration RETRY_FAILED_AFTER = Duration.ofMinutes(30);
    /** Longer than it takes to make one, or for the build that claimed one to get room in the plan. */
    private static final Duration LONGEST_WORK = Duration.ofHours(2);

    public Optional<Spare> get(String id) {
        return select("id = ?", id).stream().findFirst();
    }

    public List<Spare> all() {
        return select("true order by created_at");
    }

    /** Newest first. */
    public List<Spare> ready(String tenant) {
        return select("tenant = ? and state = 'READY' order by created_at desc", tenant);
    }

    /** Those that say what the tenant has lately asked for, newest first. */
    public List<Spare> recent(String tenant) {
        return select(
                "tenant = ? and state in ('MAKING', 'READY', 'CLAIMED') order by created_at desc limit ?",
                tenant,
                PER_TENANT);
    }

    /**
     * The id of a new spare to make, unless there are enough or it is known to be in vain.
     *
     * @param enough how many of this blueprint may be waiting or under way
     */
    public Optional<String> order(String tenant, Blueprint blueprint, int enough) {
        Footprint footprint = blueprint.footprint();
        String id = Hashes.randomToken();
        byte[] stored = cipher.seal(blueprint, id);
        return database.write(handle -> {
            // One order of a tenant at a time, so that the bounds hold.
            handle.execute("update tenants set created_at = created_at where name = ?", tenant);
            if (count("state = 'UNPAUSED'") > 0
                    || count("tenant = ? and state = 'MAKING'", tenant) >= PER_TENANT / 2
                    || count("tenant = ? and state = 'FAILED' and blueprint_key = ?", tenant, footprint.key()) > 0
                    || count(
                                    "tenant = ? and state in ('MAKING', 'READY') and blueprint_key = ? and created_at > ?",
                                    tenant,
                                    footprint.key(),
                                    ago(Spare.FRESH))
                            >= enough) {
                return Optional.empty();
            }
            handle.execute(
                    """
                    insert into spares (id, tenant, state, blueprint_key, blueprint, footprint, created_at, state_since)
                    values (?, ?, 'MAKING', ?, ?, ?, ?, ?)""",
                    id,
                    tenant,
                    footprint.key(),
                    stored,
                    StoredJson.write(footprint),
                    Database.now(),
                    Database.now());
            return Optional.of(id);
        });
    }

    /** The oldest that wait, as far as the tenant has more than its share. */
    public List<Spare> surplus(String tenant) {
        return ready(tenant).stream()
                .skip(Math.max(0, PER_TENANT - count("tenant = ? and state = 'MAKING'", tenant)))
                .toList();
    }

    /** Gives the spare to a sandbox's record before its first create. False if either has moved on. */
    public boolean claim(String id, SandboxRecord sandbox) {
        String isUntried = "id = ? and state = 'CLAIMED' and creates = 1 and spare is null";
        return database.write(
                sandbox.projectId(),
                handle -> database.find(int.class, "select 1 from sandboxes where " + isUntried, sandbox.key())
                                .isPresent()
                        && move(id, Spare.State.READY, Spare.State.CLAIMED)
                        && handle.execute("update sandboxes set spare = ? where id = ?", id, sandbox.key()) > 0);
    }

    public Optional<Blueprint> blueprint(String id) {
        return database.find(byte[].class, "select blueprint from spares where id = ?", id)
                .map(stored -> cipher.open(stored, id, Blueprint.class));
    }

    public Optional<Spare.Result> result(String id) {
        return database.find(byte[].class, "select result from spares where id = ? and result is not null", id)
                .map(stored -> cipher.open(stored, id, Spare.Result.class));
    }

    /** The first reply to be stored wins. */
    public void created(String id, String templateBuild, SandboxRecord.Access access) {
        database.execute(
                "update spares set template_build = ?, access = ? where id = ? and state = 'MAKING' and access is null",
                templateBuild,
                cipher.seal(access, id),
                id);
    }

    public void installed(String id, Footprint footprint, Spare.Result result) {
        database.execute(
                "update spares set footprint = ?, result = ? where id = ? and state = 'MAKING' and result is null",
                StoredJson.write(footprint),
                cipher.seal(result, id),
                id);
    }

    public boolean move(String id, Spare.State from, Spare.State to) {
        return database.execute(
                        "update spares set state = ?, state_since = ? where id = ? and state = ?",
                        to,
                        Database.now(),
                        id,
                        from)
                > 0;
    }

    /** False if it has left the state in which the caller saw it. */
    public boolean retire(Spare seen) {
        return database.execute("delete from spares where id = ? and state = ?", seen.id(), seen.state()) > 0;
    }

    public void notePausesWork() {
        if (count("state = 'UNPAUSED'") > 0) {
            database.execute("delete from spares where state = 'UNPAUSED'");
        }
    }

    /** Those that have had their time. */
    public List<Spare> spent(boolean wantsAny) {
        return select("""
                state = 'READY' and created_at < ? or state = 'FAILED' and state_since < ?
                or state in ('MAKING', 'CLAIMED') and state_since < ?""", ago(wantsAny ? KEPT_FOR : Duration.ZERO), ago(RETRY_FAILED_AFTER), ago(LONGEST_WORK));
    }

    private static long ago(Duration duration) {
        return Database.now() - duration.toMillis();
    }

    private int count(String condition, Object... arguments) {
        return database.find(int.class, "select count(*) from spares where " + condition, arguments)
                .orElseThrow();
    }

    private List<Spare> select(String condition, Object... arguments) {
        String query = "select id, state, footprint, template_build, access, created_at from spares where " + condition;
        return database.read(handle -> handle.select(query, arguments)
                .map((row, _) -> {
                    String id = row.getString("id");
                    byte[] access = row.getBytes("access");
                    return new Spare(
                            id,
                            Spare.State.valueOf(row.getString("state")),
                            requireNonNull(StoredJson.read(row.getString("footprint"), Footprint.class)),
                            row.getString("template_build"),
                            access == null ? null : cipher.open(access, id, SandboxRecord.Access.class),
                            Rows.instant(row, "created_at"));
                })
                .list());
    }
}
