package dev.pawl.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.pawl.domain.version.Change;
import dev.pawl.store.database.ChangeNotices;
import dev.pawl.store.project.Event;
import dev.pawl.store.version.Versions;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class ConcurrencyTest extends OnEachEngine {
    private static <T> List<T> atOnce(int count, IntFunction<T> call) {
        ExecutorService threads = Executors.newFixedThreadPool(8);
        try {
            return IntStream.range(0, count)
                    .mapToObj(i -> CompletableFuture.supplyAsync(() -> call.apply(i), threads))
                    .toList()
                    .stream()
                    .map(CompletableFuture::join)
                    .toList();
        } finally {
            threads.shutdown();
        }
    }

    @Test
    void editsSentAtOnceToANewProjectLoseNone() {
        List<Integer> versions = atOnce(100, i -> submit(write("file" + i, "same")));

        assertThat(versions).doesNotHaveDuplicates();
        assertThat(store.trees().at(project().ref(), 100).all()).hasSize(100);
        List<Event> events = store.events().after(id(), 0, null, null, 1000);
        assertThat(events.get(events.size() - 1).id()).isEqualTo(events.size());
    }

    @Test
    void oneIdempotencyKeySentAtOnceMakesOneVersion() {
        Versions.Idempotency key = new Versions.Idempotency("key", "hash");
        assertThat(atOnce(
                        16,
                        i -> store.versions()
                                .submit(tenant, NAME, write("a", "1"), key)
                                .build()
                                .version()))
                .containsOnly(1);
    }

    @Test
    void projectsThatShareContentsDoNotDeadlock() {
        List<Integer> counts = atOnce(24, i -> {
            List<Change.File> files = IntStream.range(0, 30)
                    .mapToObj(n -> file("f" + n, "" + (n + i) % 30))
                    .toList();
            return store.versions()
                    .submit(tenant, "p" + i, Change.of(files, null), null)
                    .build()
                    .fileCount();
        });
        assertThat(counts).containsOnly(30);
    }

    @Test
    void aListenerHearsOfACommitOnlyOnceItCanBeRead() {
        submit(write("a", "1"));
        String id = id();
        AtomicInteger seen = new AtomicInteger();
        try (ChangeNotices.Subscription subscription = store.changes()
                .subscribe(
                        id,
                        () -> seen.set(
                                CompletableFuture.supplyAsync(() -> project().headVersion())
                                        .join()))) {
            submit(write("a", "2"));
            await().until(() -> seen.get() == 2);
        }
    }
}
