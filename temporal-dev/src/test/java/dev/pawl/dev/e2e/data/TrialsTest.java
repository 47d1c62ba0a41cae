package dev.pawl.dev.e2e.data;

import static dev.pawl.dev.e2e.App.assertStatus;
import static dev.pawl.dev.e2e.Verdicts.assertReady;
import static dev.pawl.dev.e2e.Verdicts.warning;
import static dev.pawl.dev.e2e.data.Orders.call;
import static dev.pawl.dev.e2e.data.Orders.openShop;
import static dev.pawl.dev.e2e.data.Orders.order;
import static dev.pawl.dev.e2e.data.Orders.orders;
import static dev.pawl.dev.e2e.data.Orders.savedPaths;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pawl.dev.e2e.App;
import dev.pawl.dev.e2e.Life;
import dev.pawl.dev.e2e.Shop;
import dev.pawl.dev.e2e.Sources;
import dev.pawl.dev.e2e.Stack;
import dev.pawl.dev.e2e.Verdicts;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import tools.jackson.databind.JsonNode;

/** A trial is a transaction. */
@Timeout(240)
class TrialsTest {
    @Test
    void aFailedMigrationIsUndoneAndOneThatPassesIsKept() {
        try (App app = openShop(Stack.shared())) {
            String sandbox = Life.sandboxId(app);
            assertStatus(app.build(Shop.failedMigration()), "rolled_back");
            assertThat(orders(app)).isEqualTo("first");
            assertThat(Life.sandboxId(app)).isEqualTo(sandbox);

            assertReady(app.build(Shop.version("Two", "db.exec('update orders set id = upper(id)');")));
            assertThat(orders(app)).isEqualTo("FIRST");
        }
    }

    @Test
    void aWriteThatIsUnderWayIsAnsweredAndOutlivesTheRollback() throws InterruptedException {
        try (App app = openShop(Stack.shared())) {
            CompletableFuture<Void> slow = CompletableFuture.runAsync(() -> order(app, "/slow/second"));
            Thread.sleep(500);
            assertStatus(app.build(Shop.failedMigration()), "rolled_back");
            slow.join();
            assertThat(orders(app)).isEqualTo("first,second");
        }
    }

    @Test
    void aRollbackMendsTheSourceThatAFailedVersionChangedAndRemovesWhatItMade() {
        try (App app = Stack.shared().newApp("vandal")) {
            assertReady(app.build(Sources.with(App.nodeApp("one"), "dist/logo.svg", "<svg/>")));
            String vandal = """
        const fs = require('fs');
        fs.writeFileSync('page.html', '<h1>broken</h1>');
        fs.rmSync('dist/logo.svg');
        fs.mkdirSync('new/folder', { recursive: true });
        fs.writeFileSync('new/folder/junk', '');
        nothing();
        """;
            assertStatus(app.build(Map.of("server.js", vandal)), "rolled_back");

            Life.assertServes(app, "one");
            Verdicts.assertSandboxHolds(app, "live");
        }
    }

    @Test
    void anEditWinsOverTheAppsCopyWhichCanBeFetchedButADeleteDoesNot() {
        try (App app = Stack.shared().newApp("seeded")) {
            assertReady(app.build(Sources.with(App.nodeApp("one"), "db.json", "[]", "notes.json", "[]")));
            app.inSandbox("printf '[1]' >db.json; printf '[2]' >notes.json");

            JsonNode edit = assertReady(
                    app.change(Map.of("files", App.files(Map.of("db.json", "{}")), "delete", List.of("notes.json"))));

            assertThat(app.inSandbox("cat db.json notes.json").stdout()).isEqualTo("{}[2]");
            String query = warning(edit, "DATA_REPLACED").replaceFirst(".*: db\\.json\\..*(\\?save=\\d+)\\.", "$1");
            assertThat(app.call("GET", "/data/db.json" + query, null).text()).isEqualTo("[1]");
        }
    }

    @Test
    @Tag("full")
    void aNewSeedOfADatabaseDoesNotMeetTheOldLog() {
        try (App app = openShop(Stack.shared())) {
            assertThat(warning(assertReady(app.build(Map.of("shop.db", ""))), "DATA_REPLACED"))
                    .contains("shop.db, shop.db-wal");
            assertThat(orders(app)).isEmpty();
            order(app, "/order/second");

            call(app, "stop");
            assertThat(orders(app)).isEqualTo("second");
            call(app, "stop");
            JsonNode edit =
                    assertReady(app.change(Map.of("files", List.of(Map.of("path", "shop.db", "content", "\n")))));
            assertThat(warning(edit, "DATA_REPLACED")).contains("shop.db-wal");
            assertThat(orders(app)).isEmpty();
        }
    }

    @Test
    @Tag("full")
    void whatAnInstallMadeIsNoDataUntilTheAppChangesIt() {
        String manifest = """
        {"scripts": {"start": "node server.js", "postinstall": "cp package.json client.js; echo seed >seeded.txt"},
                 "engines": {"node": ">=%d"}}""";
        String spoiler = "require('fs').writeFileSync('seeded.txt', 'spoilt'); nothing();";
        try (App app = Stack.shared().newApp("installed")) {
            assertReady(app.build(Sources.with(App.nodeApp("one"), "package.json", manifest.formatted(18))));
            assertStatus(app.build(Map.of("server.js", spoiler)), "rolled_back");
            assertThat(app.inSandbox("cat seeded.txt; echo entered >>seeded.txt")
                            .stdout())
                    .isEqualTo("seed\n");

            assertReady(app.build(Sources.with(App.nodeApp("two"), "package.json", manifest.formatted(19))));
            assertThat(app.inSandbox("cat client.js seeded.txt").stdout())
                    .contains(">=19")
                    .endsWith("seed\nentered\n");

            call(app, "stop");
            assertThat(savedPaths(app, "")).containsExactly("seeded.txt");
            assertReady(app.build(Map.of("package.json", manifest.formatted(20))));
            assertThat(app.inSandbox("cat client.js seeded.txt").stdout())
                    .contains(">=20")
                    .endsWith("seed\nentered\n");
        }
    }

    @Test
    @Tag("full")
    void anInstallMigratesTheDataAfterAStopTooAndARollbacksInstallSpoilsNothing() {
        String manifest = "{\"scripts\": {\"start\": \"node server.js\", \"postinstall\": \"node %s\"}}";
        String script =
                "new (require('node:sqlite').DatabaseSync)('shop.db').exec(`pragma journal_mode = wal; create table if not exists orders (id text primary key, note text); %s`); process.kill(process.pid, 9);";
        try (App app = Stack.shared().newApp("migrated")) {
            assertReady(app.build(Sources.with(
                    Shop.version("Shop"),
                    "package.json",
                    manifest.formatted("seed.js || true"),
                    "seed.js",
                    script.formatted("delete from orders"))));
            order(app, "/order/first");
            app.inSandbox(
                    "node -e \"new (require('node:sqlite').DatabaseSync)('shop.db').exec('pragma wal_checkpoint(truncate)')\"");

            assertStatus(app.build(Map.of("package.json", manifest.formatted("missing.js"))), "rolled_back");
            assertThat(orders(app)).isEqualTo("first");
            call(app, "stop");
            assertThat(orders(app)).isEqualTo("first");

            call(app, "stop");
            assertReady(app.build(Map.of(
                    "package.json",
                    manifest.formatted("migrate.js || true"),
                    "migrate.js",
                    script.formatted("update orders set id = upper(id)"))));
            assertThat(orders(app)).isEqualTo("FIRST");
            call(app, "stop");
            assertThat(orders(app)).isEqualTo("FIRST");
        }
    }
}
