package dev.pawl.core;

import dev.pawl.store.database.ChangeNotices;
import dev.pawl.store.database.Outage;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledFuture;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.Supplier;

/** Waits on projects with no thread held. The store's notice of a change wakes a wait; a slow poll is the net. */
@SuppressWarnings("FutureReturnValueIgnored") // The scheduled tasks only hand work to the readers.
public final class ProjectWatches implements AutoCloseable {
    private static final int READERS = 4;
    private static final Duration POLL = Duration.ofSeconds(2);

    private final ChangeNotices changes;
    private final Set<ProjectWatch> open = ConcurrentHashMap.newKeySet();
    private final ExecutorService readers = Executors.newFixedThreadPool(
            READERS, Thread.ofPlatform().name("watch-", 1).factory());
    private final ScheduledThreadPoolExecutor clock = new ScheduledThreadPoolExecutor(
            1, Thread.ofPlatform().name("watch-clock-", 1).factory());
    private volatile boolean stopping;

    public ProjectWatches(ChangeNotices changes) {
        this.changes = changes;
        clock.setRemoveOnCancelPolicy(true);
        clock.scheduleWithFixedDelay(
                () -> open.forEach(ProjectWatch::poke), POLL.toMillis(), POLL.toMillis(), TimeUnit.MILLISECONDS);
    }

    /** Looks at once and after every change, until the watch is closed or expires. The look may read the store. */
    public ProjectWatch watch(String projectId, Consumer<ProjectWatch> look) {
        ProjectWatch watch = new ProjectWatch(readers, look);
        ChangeNotices.Subscription subscription = changes.subscribe(projectId, watch::poke);
        open.add(watch);
        watch.onClose(() -> {
            subscription.close();
            open.remove(watch);
        });
        if (stopping) {
            watch.expire();
        } else {
            watch.poke();
        }
        return watch;
    }

    /** The first reading that is done, or else the one taken at the limit. With no limit, it reads on this thread. */
    public <T> CompletableFuture<T> until(String projectId, Duration limit, Supplier<T> read, Predicate<T> done) {
        if (limit.isZero()) {
            return CompletableFuture.completedFuture(read.get());
        }
        CompletableFuture<T> result = new CompletableFuture<>();
        ProjectWatch watch = watch(projectId, self -> {
            try {
                T value = read.get();
                if (done.test(value) || self.isExpired()) {
                    result.complete(value);
                }
            } catch (RuntimeException e) {
                // The work goes on after an outage, so the wait does too.
                if (self.isExpired() || !Outage.caused(e)) {
                    result.completeExceptionally(e);
                }
            }
        });
        ScheduledFuture<?> deadline = clock.schedule(watch::expire, limit.toMillis(), TimeUnit.MILLISECONDS);
        result.whenComplete((value, failure) -> {
            watch.close();
            deadline.cancel(false);
        });
        return result;
    }

    /** Ends every wait and stream, so that the server can stop without cutting them off. */
    public void expireAll() {
        stopping = true;
        open.forEach(ProjectWatch::expire);
    }

    @Override
    public void close() {
        open.forEach(ProjectWatch::close);
        clock.shutdownNow();
        readers.shutdown();
    }
}
