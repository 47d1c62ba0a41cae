package dev.pawl.api.gateway;

import static java.util.Objects.requireNonNull;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.RemovalCause;
import dev.pawl.api.service.Relay;
import dev.pawl.api.service.Watches;
import dev.pawl.e2b.client.E2bClient;
import dev.pawl.store.Store;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.jspecify.annotations.Nullable;
import org.springframework.scheduling.concurrent.CustomizableThreadFactory;

/** The previews that have visitors, by label. All reads of the store run on this class's threads. */
final class Previews implements AutoCloseable {
    private static final int READERS = 4;
    private static final int MAX_REMEMBERED = 10_000;

    private final Store store;
    private final Sites sites;
    private final Relay relay;
    private final Watches watches;
    private final Patience patience;
    private final ExecutorService readers =
            Executors.newFixedThreadPool(READERS, new CustomizableThreadFactory("gateway-read-"));
    /** Apart from the readers, which a long write to the database must not hold up. */
    private final ExecutorService writers =
            Executors.newFixedThreadPool(2, new CustomizableThreadFactory("gateway-write-"));

    private final Cache<String, Preview> known = Caffeine.newBuilder()
            .maximumSize(MAX_REMEMBERED)
            .expireAfterAccess(Duration.ofDays(1))
            .removalListener((@Nullable String label, @Nullable Preview preview, RemovalCause cause) ->
                    requireNonNull(preview).close())
            .build();

    Previews(Store store, E2bClient e2b, Relay relay, Watches watches, Patience patience) {
        this.store = store;
        this.sites = new Sites(store, e2b);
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
                store.changes(),
                () -> CompletableFuture.supplyAsync(site::route, readers),
                new Waker(site, relay, watches, writers, patience));
    }

    @Override
    public void close() {
        known.invalidateAll();
        readers.shutdownNow();
        writers.shutdownNow();
    }
}
