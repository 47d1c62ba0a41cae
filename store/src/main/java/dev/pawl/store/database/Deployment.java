package dev.pawl.store.database;

import dev.pawl.domain.Hashes;

/** Tells this database's sandboxes from those of other deployments on the same E2B team. It is made once. */
public record Deployment(String id, Database database) {
    private static final String CONTEXT = "deployment";

    public static Deployment identify(Database database, Cipher cipher) {
        return database.write(handle -> {
            handle.execute(
                    "insert into deployment (singleton, id, key_check) values (1, ?, ?) on conflict do nothing",
                    Hashes.randomToken(),
                    cipher.seal(CONTEXT, CONTEXT));
            return handle.select("select id, key_check from deployment")
                    .map((row, context) -> {
                        cipher.open(row.getBytes("key_check"), CONTEXT, String.class);
                        return new Deployment(row.getString("id"), database);
                    })
                    .one();
        });
    }

    /** Tells them from those of the database's own copies. It is empty until a restore. */
    public String copyId() {
        return database.find(String.class, "select copy_id from deployment").orElseThrow();
    }
}
