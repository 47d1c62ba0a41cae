package dev.pawl.store;

import dev.pawl.domain.Hashes;

/** The identity of a database, made when it is first opened. */
final class Deployment {
    private static final String CONTEXT = "deployment";

    private Deployment() {}

    static String identify(Database database, Cipher cipher) {
        return database.write(handle -> {
            handle.execute(
                    "insert into deployment (singleton, id, key_check) values (1, ?, ?) on conflict do nothing",
                    Hashes.randomToken(),
                    cipher.seal(CONTEXT, CONTEXT));
            return handle.select("select id, key_check from deployment")
                    .map((row, context) -> {
                        cipher.open(row.getBytes("key_check"), CONTEXT, String.class);
                        return row.getString("id");
                    })
                    .one();
        });
    }
}
