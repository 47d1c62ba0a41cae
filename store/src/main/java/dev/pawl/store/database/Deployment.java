package dev.pawl.store.database;

import dev.pawl.domain.Hashes;
import java.time.Instant;
import java.util.List;

/** Tells this database's sandboxes from those of other deployments on the same E2B team, its own copies included. */
public record Deployment(Database database) {
    private static final String CONTEXT = "deployment";

    /** The database's id before a restore. */
    public record Former(String id, Instant leftAt) {}

    public static Deployment identify(Database database, Cipher cipher) {
        database.write(handle -> {
            handle.execute(
                    "insert into deployment (singleton, id, key_check) values (1, ?, ?) on conflict do nothing",
                    Hashes.randomToken(),
                    cipher.seal(CONTEXT, CONTEXT));
            return cipher.open(
                    handle.select("select key_check from deployment")
                            .mapTo(byte[].class)
                            .one(),
                    CONTEXT,
                    String.class);
        });
        return new Deployment(database);
    }

    public String id() {
        return database.find(String.class, "select id from deployment").orElseThrow();
    }

    /** From now on, no sandbox or snapshot that exists is this deployment's. */
    public void takeNewId() {
        database.write(handle -> {
            handle.execute("insert into former_deployments select id, ? from deployment", Database.now());
            return handle.execute("update deployment set id = ?", Hashes.randomToken());
        });
    }

    public List<Former> formers() {
        return database.list(
                (row, _) -> new Former(row.getString("id"), Rows.instant(row, "left_at")),
                "select * from former_deployments");
    }

    public void forget(Former former) {
        database.execute("delete from former_deployments where id = ?", former.id());
    }
}
