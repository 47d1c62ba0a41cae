package dev.pawl.store.tenant;

import dev.pawl.domain.Limits;
import dev.pawl.store.database.Database;
import dev.pawl.store.database.Rows;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** How much of the deployment each tenant may hold, and how much it does. */
public final class Quotas {
    private static final int DEFAULT_PROJECTS = 1_000_000;
    private static final int OPEN_COMMANDS = 10_000;
    private static final int DEFAULT_WAITING_BUILDS = 10_000;
    private static final long DEFAULT_STORED_BYTES = 100L << 30;

    private static final String STORED_BYTES = """
            with own as (select id from projects where tenant = :tenant and not deleted)
            select (select coalesce(sum(length(content)), 0) from blobs where tenant = :tenant)
              + (select coalesce(sum(length(content)), 0) from sealed_blobs where tenant = :tenant)
              + (select coalesce(sum(length(settings)), 0) from builds where project in (select id from own))
              + (select coalesce(sum(size), 0) from attachments where project in (select id from own))
              + (select coalesce(sum(stored_bytes), 0) from artifacts where project in (select id from own))
              + (select coalesce(sum(length(content)), 0) from data_chunks where project in (select id from own))""";

    /** Three quarters of E2B's smallest plan. */
    private static final int DEFAULT_SANDBOXES = 15;

    private static final String HOLDS_A_SLOT =
            "s.state in ('CLAIMED', 'BOOTED', 'SERVING') and (s.state <> 'CLAIMED' or s.creates > 0)";

    /** What the operator has set for one tenant. Null stands for the default. */
    public record Quota(
            @Nullable Integer sandboxes,
            @Nullable Integer projects,
            @Nullable Long storedBytes,
            @Nullable Integer waitingBuilds) {}

    private final Database database;
    private final Tenants tenants;

    /** How many more projects each tenant may make here before they are counted again. */
    private final Map<String, Integer> uncounted = new ConcurrentHashMap<>();

    private final Headroom bytes = new Headroom(
            "Delete projects that you no longer need: with this change, the size in bytes of all that they store",
            this::storedBytes);
    private final Headroom builds = new Headroom(
            "Wait for some builds to end: with this one, the number that are waiting in all projects",
            this::waitingBuilds);

    public Quotas(Database database, Tenants tenants) {
        this.database = database;
        this.tenants = tenants;
    }

    /** Empty if there is no such tenant. */
    public Optional<Quota> of(String tenant) {
        return database.read(handle -> handle.select("select * from tenants where name = ?", tenant)
                .map((row, context) -> new Quota(
                        Rows.integer(row, "max_sandboxes"),
                        Rows.integer(row, "max_projects"),
                        Rows.bigint(row, "max_stored_bytes"),
                        Rows.integer(row, "max_waiting_builds")))
                .findOne());
    }

    public void set(String tenant, Quota quota) {
        database.execute(
                "update tenants set max_sandboxes = ?, max_projects = ?, max_stored_bytes = ?, max_waiting_builds = ? where name = ?",
                quota.sandboxes(),
                quota.projects(),
                quota.storedBytes(),
                quota.waitingBuilds(),
                tenant);
        bytes.forget(tenant);
        builds.forget(tenant);
        uncounted.remove(tenant);
    }

    /**
     * The limit that keeps this sandbox from running, if any. Take the slot in the same transaction: the tenant's other
     * sandboxes wait for its end.
     *
     * @param usual the limit of a tenant that has none of its own. With none, only a tenant that is not alone has one.
     */
    public Optional<Integer> sandboxLimitReached(String tenant, String sandbox, @Nullable Integer usual) {
        return of(tenant)
                .map(Quota::sandboxes)
                .or(() -> Optional.ofNullable(usual))
                .or(() -> tenants.othersThan(tenant) ? Optional.of(DEFAULT_SANDBOXES) : Optional.empty())
                .filter(limit -> database.write(handle -> {
                    handle.execute("update tenants set created_at = created_at where name = ?", tenant);
                    return count("sandboxes s where s.id = ? and " + HOLDS_A_SLOT, sandbox) == 0
                            && limit
                                    <= count(
                                            "sandboxes s where (select tenant from projects where id = s.project) = ? and "
                                                    + HOLDS_A_SLOT,
                                            tenant);
                }));
    }

    /** A count reads all of a tenant's projects, so it is taken again only when they have grown by a hundredth. */
    public void checkNewProject(String tenant) {
        if (uncounted.merge(tenant, -1, Integer::sum) < 0) {
            int limit = of(tenant).map(Quota::projects).orElse(DEFAULT_PROJECTS);
            int projects = count("projects where tenant = ? and not deleted", tenant) + 1;
            Limits.check(projects, limit, "The number of projects");
            uncounted.put(tenant, Math.min(limit - projects, projects / 100));
        }
    }

    public void checkNewCommand(String tenant) {
        Limits.check(
                count(
                                "commands c where c.ended_at is null and (select tenant from projects where id = c.project) = ?",
                                tenant)
                        + 1L,
                OPEN_COMMANDS,
                "The number of commands that have not ended, in all projects,");
    }

    /** For what a caller asks to store. An app's data is counted, and never refused. */
    public void checkNewBytes(String tenant, long added) {
        if (added > 0) {
            database.disk().checkRoom();
            bytes.take(tenant, added);
        }
    }

    public void checkNewBuild(String tenant) {
        builds.take(tenant, 1);
    }

    /** A tenant that is alone may have the whole disk. */
    private Headroom.Usage storedBytes(String tenant) {
        return of(tenant)
                .map(Quota::storedBytes)
                .or(() -> tenants.othersThan(tenant) ? Optional.of(DEFAULT_STORED_BYTES) : Optional.empty())
                .map(limit -> database.read(handle -> new Headroom.Usage(
                        handle.createQuery(STORED_BYTES)
                                .bind("tenant", tenant)
                                .mapTo(long.class)
                                .one(),
                        limit)))
                .orElse(Headroom.Usage.UNLIMITED);
    }

    private Headroom.Usage waitingBuilds(String tenant) {
        // The first condition is that of the index of open builds.
        return new Headroom.Usage(
                count(
                        "builds b where status in ('QUEUED', 'RUNNING') and status = 'QUEUED' and (select tenant from projects where id = b.project) = ?",
                        tenant),
                of(tenant).map(Quota::waitingBuilds).orElse(DEFAULT_WAITING_BUILDS));
    }

    private int count(String rows, Object... arguments) {
        return database.find(int.class, "select count(*) from " + rows, arguments)
                .orElseThrow();
    }
}
