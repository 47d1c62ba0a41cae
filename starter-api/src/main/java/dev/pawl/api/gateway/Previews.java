package dev.pawl.api.gateway;

import static java.util.Objects.requireNonNull;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.RemovalCause;
import dev.pawl.core.ProjectWatches;
import dev.pawl.core.SignalRelay;
import dev.pawl.store.database.ChangeNotices;
import java.time.Duration;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The previews that run or have visitors, by label. All reads of the store run on this class's threads. */
final class Previews implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Previews.class);
    private static final int READERS = 4;
    private static final int MAX_REMEMBERED = 10_000;
    private static final Duration LEARN_EVERY = Duration.ofSeconds(2);

    /** The store takes far longer to admit that it is down. */
    private static final Duration READ_LIMIT = Duration.ofSeconds(5);

    private final ChangeNotices changes;
    private final Sites sites;
    private final SignalRelay relay;
    private final ProjectWatches watches;
    private final WaitLimits patience;
    private final BooleanSupplier shut;
    private final ExecutorService readers = Executors.newFixedThreadPool(
            READERS, Thread.ofPlatform().name("gateway-read-", 1).factory());
    /** Apart from the readers, which a long write to the database must not hold up. */
    private final ExecutorService writers = Executors.newFixedThreadPool(
            2, Thread.ofPlatform().name("gateway-write-", 1).factory());

    /** Each report asks a sandbox, so a flood of them is dropped and holds nothing else up. */
    private final ExecutorService reporters = new ThreadPoolExecutor(
            2,
            2,
            0,
            TimeUnit.SECONDS,
            new ArrayBlockingQueue<>(200),
            Thread.ofPlatform().name("gateway-report-", 1).factory(),
            new ThreadPoolExecutor.DiscardPolicy());

    private final ScheduledExecutorService learner = Executors.newSingleThreadScheduledExecutor(
            Thread.ofPlatform().name("gateway-learn-", 1).factory());

    private final Cache<String, Preview> known = Caffeine.newBuilder()
            .maximumSize(MAX_REMEMBERED)
            .expireAfterAccess(Duration.ofDays(1))
            .removalListener((@Nullable String label, @Nullable Preview preview, RemovalCause cause) ->
                    requireNonNull(preview).close())
            .build();

    @SuppressWarnings("FutureReturnValueIgnored") // The task handles its own failures.
    Previews(
            ChangeNotices changes,
            Sites sites,
            SignalRelay relay,
            ProjectWatches watches,
            WaitLimits patience,
            BooleanSupplier shut) {
        this.shut = shut;
        this.changes = changes;
        this.sites = sites;
        this.relay = relay;
        this.watches = watches;
        this.patience = patience;
        learner.scheduleWithFixedDelay(this::learnRunning, 0, LEARN_EVERY.toMillis(), TimeUnit.MILLISECONDS);
    }

    CompletableFuture<Optional<Preview>> find(String label) {
        if (shut.getAsBoolean()) {
            return CompletableFuture.failedFuture(new IllegalStateException("The database awaits its recovery"));
        }
        Preview preview = known.getIfPresent(label);
        return preview != null ? CompletableFuture.completedFuture(Optional.of(preview)) : read(() -> load(label));
    }

    /** In an outage of the store, a preview may get its first visitor, and a URL that was replaced must stay shut. */
    private void learnRunning() {
        if (shut.getAsBoolean()) {
            return;
        }
        try {
            Set<String> running = Set.copyOf(sites.runningLabels(MAX_REMEMBERED));
            running.stream().filter(label -> known.getIfPresent(label) == null).forEach(this::load);
            known.asMap().forEach((label, preview) -> {
                if (preview.isOutdated(running.contains(label))) {
                    // One at a time, which leaves the other readers to visitors.
                    preview.readAfresh().join();
                }
            });
        } catch (RuntimeException e) {
            LOG.debug("Could not read which previews run: {}", e.getMessage());
        }
    }

    private Optional<Preview> load(String label) {
        return sites.find(label).map(site -> known.get(label, same -> open(site)));
    }

    /** A read that is given up while it waits for a thread never runs. */
    private <T> CompletableFuture<T> read(Supplier<T> query) {
        return CompletableFuture.supplyAsync(query, readers).orTimeout(READ_LIMIT.toMillis(), TimeUnit.MILLISECONDS);
    }

    private Preview open(Site site) {
        return new Preview(
                site.projectId(),
                changes,
                () -> read(site::route),
                new Waker(site, relay, watches, writers, patience),
                new ErrorReports(site, reporters));
    }

    @Override
    public void close() {
        learner.shutdownNow();
        known.invalidateAll();
        readers.shutdownNow();
        writers.shutdownNow();
        reporters.shutdownNow();
    }
}
