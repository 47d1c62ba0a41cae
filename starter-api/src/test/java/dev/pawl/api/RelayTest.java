package dev.pawl.api;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.pawl.core.SignalRelay;
import dev.pawl.domain.version.Change;
import dev.pawl.store.Store;
import dev.pawl.store.tenant.Tenants;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RelayTest {
    private Store store;

    @BeforeEach
    void open(@TempDir Path folder) {
        store = Store.open("jdbc:sqlite:" + folder.resolve("pawl.db"), Workflow.ENCRYPTION_KEY);
        store.tenants().addKey(Tenants.DEFAULT, "key");
    }

    @AfterEach
    void close() {
        store.close();
    }

    private void submit(String name) {
        store.versions()
                .submit(Tenants.DEFAULT, name, Change.of(List.of(new Change.File("a", new byte[0], null)), null), null);
    }

    @Test
    void repeatsASignalUntilItIsTaken() {
        submit("shop");
        AtomicInteger attempts = new AtomicInteger();
        try (SignalRelay relay = new SignalRelay(store.projects(), project -> {
            if (attempts.incrementAndGet() == 1) {
                throw new IllegalStateException("Temporal is down");
            }
        })) {
            await().until(() -> store.projects().unsignalled(1).isEmpty());
            assertThat(attempts).hasValueGreaterThan(1);
            relay.wake();
        }
    }

    @Test
    void aSlowSignalHoldsUpNoOtherAndHidesNoLaterIntent() {
        List<String> signalled = new CopyOnWriteArrayList<>();
        CompletableFuture<Boolean> gate = new CompletableFuture<>();
        try (SignalRelay relay = new SignalRelay(store.projects(), project -> {
            signalled.add(project.name());
            if (project.name().equals("slow")) {
                gate.join();
            }
        })) {
            submit("slow");
            relay.wake();
            await().until(() -> signalled.contains("slow"));
            submit("slow");
            submit("quick");
            relay.wake();
            await().until(() -> signalled.contains("quick"));
            assertThat(signalled).containsOnlyOnce("slow");

            gate.complete(true);

            await().until(() -> store.projects().unsignalled(1).isEmpty());
            assertThat(Collections.frequency(signalled, "slow")).isGreaterThan(1);
        }
    }
}
