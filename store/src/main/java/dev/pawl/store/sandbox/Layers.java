package dev.pawl.store.sandbox;

import dev.pawl.domain.Hashes;
import dev.pawl.domain.build.Dependencies;
import dev.pawl.store.database.Cipher;
import dev.pawl.store.database.Database;
import dev.pawl.store.database.Rows;
import dev.pawl.store.database.StoredJson;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Each tenant's layers. */
public record Layers(Database database, Cipher cipher) {
    /** How long a layer stands for a request whose versions it had to choose, since newer ones come out. */
    public static final Duration FRESH = Duration.ofHours(6);

    private static final Duration RETRY_FAILED_AFTER = Duration.ofMinutes(30);
    private static final String COLUMNS = "select id, state, result, access, created_at from layers where ";

    public Optional<Layer> get(String id) {
        return select("id = ?", id).stream().findFirst();
    }

    public List<Layer> all() {
        return select("true");
    }

    public Optional<Layer> exact(String tenant, String key) {
        return select(
                        "tenant = ? and state = 'READY' and (result_key = ? or (request_key = ? and created_at > ?)) order by created_at desc limit 1",
                        tenant,
                        key,
                        key,
                        ago(FRESH))
                .stream()
                .findFirst();
    }

    public List<Layer> family(String tenant, String family) {
        return select("tenant = ? and state = 'READY' and family = ? order by used_at desc limit 20", tenant, family);
    }

    /** The id of the layer that must be made for these dependencies, however many ask; empty if none need be. */
    public Optional<String> request(String tenant, Dependencies wanted) {
        return database.write(handle -> {
            if (exact(tenant, wanted.key()).isPresent()) {
                return Optional.empty();
            }
            // A stale layer gives up the request, and goes on serving builds that have its lockfile.
            handle.execute(
                    "update layers set request_key = id where tenant = ? and request_key = ? and (state = 'READY' and created_at <= ? or state = 'FAILED' and used_at < ?)",
                    tenant,
                    wanted.key(),
                    ago(FRESH),
                    ago(RETRY_FAILED_AFTER));
            String id = Hashes.randomToken();
            handle.execute(
                    """
                    insert into layers (id, tenant, state, request_key, family, source, created_at, used_at)
                    values (?, ?, 'MAKING', ?, ?, ?, ?, ?) on conflict do nothing""",
                    id,
                    tenant,
                    wanted.key(),
                    wanted.family(),
                    cipher.seal(wanted, id),
                    Database.now(),
                    Database.now());
            return select("tenant = ? and request_key = ? and state = 'MAKING'", tenant, wanted.key()).stream()
                    .map(Layer::id)
                    .findFirst();
        });
    }

    public Dependencies source(String id) {
        return cipher.open(
                database.find(byte[].class, "select source from layers where id = ?", id)
                        .orElseThrow(),
                id,
                Dependencies.class);
    }

    public void setSandbox(String id, SandboxRecord.@Nullable Access access) {
        set("access = ? where id = ?", access == null ? null : cipher.seal(access, id), id);
    }

    public void ready(String id, String resultKey, Layer.Result result) {
        set(
                "state = 'READY', result_key = ?, result = ?, used_at = ? where id = ? and state = 'MAKING'",
                resultKey,
                StoredJson.write(result),
                Database.now(),
                id);
    }

    public void fail(String id) {
        set("state = 'FAILED', used_at = ? where id = ? and state = 'MAKING'", Database.now(), id);
    }

    public void markUsed(String id) {
        set("used_at = ? where id = ?", Database.now(), id);
    }

    public void retire(String id) {
        set("state = 'RETIRED' where id = ?", id);
    }

    /** The layers that have had their time: unused, too old for their template, past a tenant's share, or given up. */
    public List<Layer> spent(Duration unusedFor, Duration maxAge, int perTenant) {
        return select("""
                state = 'READY' and (used_at < ? or created_at < ? or ? <= (select count(*) from layers newer
                    where newer.tenant = layers.tenant and newer.state = 'READY' and newer.used_at > layers.used_at))
                or state = 'FAILED' and used_at < ?
                or state = 'MAKING' and created_at < ?""", ago(unusedFor), ago(maxAge), perTenant, ago(RETRY_FAILED_AFTER), ago(Duration.ofHours(3)));
    }

    public void forgetRetired() {
        database.execute("delete from layers where state = 'RETIRED'");
    }

    private static long ago(Duration duration) {
        return Database.now() - duration.toMillis();
    }

    private void set(String assignmentsAndCondition, @Nullable Object... arguments) {
        database.execute("update layers set " + assignmentsAndCondition, arguments);
    }

    private List<Layer> select(String condition, Object... arguments) {
        return database.read(handle -> handle.select(COLUMNS + condition, arguments)
                .map((row, context) -> {
                    String id = row.getString("id");
                    byte[] access = row.getBytes("access");
                    return new Layer(
                            id,
                            Layer.State.valueOf(row.getString("state")),
                            StoredJson.read(row.getString("result"), Layer.Result.class),
                            access == null ? null : cipher.open(access, id, SandboxRecord.Access.class),
                            Rows.instant(row, "created_at"));
                })
                .list());
    }
}
