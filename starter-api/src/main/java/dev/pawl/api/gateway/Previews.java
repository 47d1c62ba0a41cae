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
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** The previews that have visitors, by label. All reads of the store run on this class's threads. */
final class Previews implements AutoCloseable {
    private static final int READERS = 4;
    private static final int MAX_REMEMBERED = 10_000;

    private final ChangeNotices changes;
    private final Sites sites;
    private final SignalRelay relay;
    private final ProjectWatches watches;
    private final WaitLimits patience;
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

    private final Cache<String, Preview> known = Caffeine.newBuilder()
            .maximumSize(MAX_REMEMBERED)
            .expireAfterAccess(Duration.ofDays(1))
            .removalListener((@Nullable String label, @Nullable Preview preview, RemovalCause cause) ->
                    requireNonNull(preview).close())
            .build();

    Previews(ChangeNotices changes, Sites sites, SignalRelay relay, ProjectWatches watches, WaitLimits patience) {
        this.changes = changes;
        this.sites = sites;
        this.relay = relay;
        this.watches = watches;
        this.patience = patience;
    }

    CompletableFuture<Optional<Preview>> find(String label) {
        Preview preview = known.getIfPresent(label);
        return preview != null
                ? CompletableFuture.completedFuture(Optional.of(preview))
                : CompletableFuture.supplyAsync(
                        () -> sites.find(label).map(site -> known.get(label, same -> open(site))), readers);
    }

    private Preview open(Site site) {
        return new Preview(
                site.projectId(),
                changes,
                () -> CompletableFuture.supplyAsync(site::route, readers),
                new Waker(site, relay, watches, writers, patience),
                new ErrorReports(site, reporters));
    }

    @Override
    public void close() {
        known.invalidateAll();
        readers.shutdownNow();
        writers.shutdownNow();
        reporters.shutdownNow();
    }
}
