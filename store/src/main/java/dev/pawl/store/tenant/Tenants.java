package dev.pawl.store.tenant;

import dev.pawl.domain.Hashes;
import dev.pawl.domain.Limits;
import dev.pawl.domain.project.ProjectRef;
import dev.pawl.store.database.Cipher;
import dev.pawl.store.database.Database;
import dev.pawl.store.database.Rows;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;

/** Tenants and their API keys. Only a key's hash is kept, and a revoked key keeps its row so that it stays revoked. */
public record Tenants(Database database, Cipher cipher, Withdrawals withdrawals) {
    public static final String DEFAULT = "default";

    private static final int MAX_KEYS = 1000;
    private static final int ID_CHARS = 16;

    /** A new key, at the one moment when it can be read. */
    public record Issued(ApiKey key, String secret) {
        @Override
        public String toString() {
            return key.toString();
        }
    }

    /** Adds a key that was made elsewhere, unless it is known. Makes the tenant if it is new. */
    public void addKey(String tenant, String key) {
        // The id follows from the key, so that one which a backup lacks is still known to have been revoked.
        String id = HexFormat.of().formatHex(cipher.derive("key " + key, ID_CHARS / 2));
        database.write(_ -> {
            insert(id, tenant, ApiKey.CONFIGURED, key);
            if (withdrawals.concern(id)) {
                markRevoked(id, Database.now());
            }
            return true;
        });
    }

    /** Makes the tenant if it is new. The key begins with its id, so that one that leaks can be found. */
    public Issued issueKey(String tenant, String label) {
        String id = Hashes.randomToken().substring(0, ID_CHARS);
        String secret = "pawl_" + id + "_" + Hashes.randomToken();
        return database.write(handle -> {
            Limits.check(validKeys(tenant).size() + 1L, MAX_KEYS, "The number of keys");
            insert(id, tenant, label, secret);
            return new Issued(key(id).orElseThrow(), secret);
        });
    }

    /** Empty for a key that is unknown or revoked. */
    public Optional<ApiKey> authenticate(String key) {
        return select("hash = ? and revoked_at is null", Hashes.sha256(key)).stream()
                .findFirst();
    }

    public Optional<ApiKey> key(String id) {
        return select("id = ?", id).stream().findFirst();
    }

    /** Empty once the key is revoked. */
    public Optional<ApiKey> validKey(String id) {
        return key(id).filter(key -> key.revokedAt() == null);
    }

    /** A page of one tenant's keys, in the order of ids. */
    public List<ApiKey> keys(String tenant, String afterId, int limit) {
        return select("tenant = ? and id > ? order by id limit ?", tenant, afterId, limit);
    }

    /** A page of every tenant's keys. */
    public List<ApiKey> allKeys(String afterId, int limit) {
        return select("id > ? order by id limit ?", afterId, limit);
    }

    public void revoke(String id) {
        database.write(_ -> {
            validKey(id).ifPresent(_ -> revoke(withdrawals.add(Withdrawal.Kind.KEY, id)));
            return true;
        });
    }

    public void revoke(Withdrawal withdrawal) {
        markRevoked(withdrawal.subject(), withdrawal.madeAt());
    }

    private void markRevoked(String id, long at) {
        database.execute("update api_keys set revoked_at = ? where id = ? and revoked_at is null", at, id);
    }

    public boolean anyKeyIsValidOnEveryNode() {
        return !select("revoked_at is null and not (tenant = ? and label = ?) limit 1", DEFAULT, ApiKey.CONFIGURED)
                .isEmpty();
    }

    public List<ApiKey> validKeys(String tenant) {
        return select("tenant = ? and revoked_at is null", tenant);
    }

    boolean othersThan(String tenant) {
        return !select("tenant <> ? and revoked_at is null limit 1", tenant).isEmpty();
    }

    private void insert(String id, String tenant, String label, String key) {
        ProjectRef.checkName(tenant);
        database.write(handle -> {
            long now = Database.now();
            handle.execute("insert into tenants (name, created_at) values (?, ?) on conflict do nothing", tenant, now);
            return handle.execute(
                    "insert into api_keys (id, hash, tenant, label, created_at) values (?, ?, ?, ?, ?) on conflict do nothing",
                    id,
                    Hashes.sha256(key),
                    tenant,
                    label,
                    now);
        });
    }

    private List<ApiKey> select(String condition, Object... arguments) {
        return database.read(handle -> handle.select("select * from api_keys where " + condition, arguments)
                .map((row, context) -> new ApiKey(
                        row.getString("id"),
                        row.getString("tenant"),
                        row.getString("label"),
                        Rows.instant(row, "created_at"),
                        Rows.optionalInstant(row, "revoked_at")))
                .list());
    }
}
