package dev.pawl.store;

import dev.pawl.domain.Hashes;
import dev.pawl.domain.ProjectRef;
import java.util.Optional;

/** Tenants and their API keys. Only a key's hash is kept. */
public final class Tenants {
    public static final String DEFAULT = "default";

    private final Database database;

    Tenants(Database database) {
        this.database = database;
    }

    /** Makes the tenant if it is new. */
    public void addKey(String tenant, String key) {
        ProjectRef.checkName(tenant);
        database.write(handle -> {
            handle.execute("insert into tenants values (?, ?) on conflict do nothing", tenant, Database.now());
            return handle.execute(
                    "insert into api_keys values (?, ?, ?) on conflict do nothing",
                    Hashes.sha256(key),
                    tenant,
                    Database.now());
        });
    }

    /** The tenant that a key belongs to. */
    public Optional<String> authenticate(String key) {
        return database.read(handle -> handle.select("select tenant from api_keys where hash = ?", Hashes.sha256(key))
                .mapTo(String.class)
                .findOne());
    }

    public boolean anyKeyExists() {
        return database.read(handle -> handle.select("select 1 from api_keys limit 1")
                .mapTo(int.class)
                .findOne()
                .isPresent());
    }
}
