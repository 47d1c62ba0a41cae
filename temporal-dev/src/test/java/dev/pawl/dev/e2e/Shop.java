package dev.pawl.dev.e2e;

import java.util.Map;

/** An app that keeps its orders in SQLite, in WAL mode. */
public final class Shop {
    private static final String SERVER = """
        const db = new (require('node:sqlite').DatabaseSync)('shop.db');
        db.exec('pragma journal_mode = wal; create table if not exists orders (id text primary key, note text)');
        %s
        const add = (id) => db.prepare('insert into orders (id, note) values (?, hex(randomblob(600)))').run(id);
        require('http').createServer((request, response) => {
          const [, action, id] = request.url.split('/');
          if (action === 'crash') throw new Error('A visitor did it');
          if (action === 'slow') return setTimeout(() => response.end(String(add(id).changes)), 1500);
          if (action === 'order') return response.end(String(add(id).changes));
          if (action === 'orders') return response.end(db.prepare('select id from orders').all().map((row) => row.id).join());
          if (action === 'integrity') return response.end(db.prepare('pragma integrity_check').get().integrity_check);
          response.setHeader('content-type', 'text/html').end('<h1>%s</h1>');
        }).listen(process.env.PORT);
        """;

    private Shop() {}

    public static Map<String, String> version(String heading, String atStart) {
        return Map.of(
                "package.json",
                "{\"scripts\": {\"start\": \"node server.js\"}}",
                "server.js",
                SERVER.formatted(atStart, heading));
    }

    public static Map<String, String> version(String heading) {
        return version(heading, "");
    }

    /** Wrecks the orders, in the database and in its log, and then dies. */
    public static Map<String, String> failedMigration() {
        return version(
                "Broken",
                "db.exec('delete from orders; pragma wal_checkpoint(truncate); drop table orders'); nothing();");
    }
}
