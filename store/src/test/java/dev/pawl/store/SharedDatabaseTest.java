package dev.pawl.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.pawl.store.tenant.Tenants;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** What the nodes of a cluster need of PostgreSQL. Each store stands for one node. */
@Timeout(120)
class SharedDatabaseTest {
    private static final Duration PATIENCE = Duration.ofSeconds(60);

    private final String url = ThrowawayPostgres.newDatabase();

    @Test
    void nodesThatStartAtOnceOnAnEmptyDatabaseBecomeOneDeployment() {
        List<CompletableFuture<String>> nodes = Stream.generate(() -> CompletableFuture.supplyAsync(
                        () -> {
                            try (Store store = open()) {
                                return store.deployment().id();
                            }
                        },
                        task -> new Thread(task).start()))
                .limit(4)
                .toList();

        assertThat(nodes.stream().map(CompletableFuture::join).distinct()).hasSize(1);
    }

    @Test
    void aListenerHearsOfWritesDuringAndAfterALostConnection() {
        try (Store writer = open();
                Store reader = open()) {
            String id = newProject(writer);
            AtomicInteger seen = new AtomicInteger();
            reader.changes()
                    .subscribe(
                            id,
                            () -> seen.set(
                                    writer.projects().byId(id).orElseThrow().headVersion()));
            await().atMost(PATIENCE).until(() -> listeners(writer, "pid") == 2);

            listeners(writer, "pg_terminate_backend(pid)");

            for (int version = 2; version <= 3; version++) {
                submit(writer, "version " + version);
                await().atMost(PATIENCE).until(seen::get, Integer.valueOf(version)::equals);
            }
        }
    }

    @Test
    void aNodeThatFreezesInATransactionLosesItsLockAndItsWrites() {
        try (Store frozen = open();
                Store other = open()) {
            String id = newProject(other);
            var holding = new CompletableFuture<Boolean>();
            var thaw = new CompletableFuture<Boolean>();
            var transaction =
                    CompletableFuture.runAsync(() -> frozen.transactions().get(id, () -> {
                        submit(frozen, "never committed");
                        holding.complete(true);
                        return thaw.join();
                    }));
            holding.join();

            submit(other, "goes on");
            thaw.complete(true);

            assertThat(transaction).failsWithin(PATIENCE);
            assertThat(frozen.projects().byId(id).orElseThrow().headVersion()).isEqualTo(2);
        }
    }

    private Store open() {
        return Store.open(url, Engine.KEY);
    }

    private static String newProject(Store store) {
        store.tenants().addKey(Tenants.DEFAULT, "key");
        return submit(store, "first");
    }

    private static String submit(Store store, String content) {
        return store.versions()
                .submit(Tenants.DEFAULT, "shop", OnEachEngine.write("a", content), null)
                .project()
                .id();
    }

    /** Evaluates an expression for each listening connection, and counts them. */
    private static int listeners(Store store, String expression) {
        return store.database()
                .read(handle -> handle.select(
                                "select count(" + expression
                                        + ") from pg_stat_activity where datname = current_database() and application_name = 'pawl-changes'")
                        .mapTo(int.class)
                        .one());
    }
}
