package dev.pawl.store;

import dev.pawl.domain.Hashes;
import java.util.Base64;

/** The databases that every test of the store runs on. */
enum Engine {
    SQLITE,
    POSTGRES;

    static final String KEY = Base64.getEncoder().encodeToString(new byte[32]);

    private String url;
    private Store store;

    String newDatabase() {
        return this == POSTGRES
                ? ThrowawayPostgres.newDatabase()
                : "jdbc:sqlite:target/" + Hashes.randomToken() + ".db";
    }

    /** The database that tests share, each under a tenant of its own. */
    synchronized String url() {
        if (url == null) {
            url = newDatabase();
        }
        return url;
    }

    synchronized Store store() {
        if (store == null) {
            store = Store.open(url(), KEY);
        }
        return store;
    }
}
