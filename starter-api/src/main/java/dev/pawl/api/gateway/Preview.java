package dev.pawl.api.gateway;

import dev.pawl.store.database.ChangeNotices;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** What the gateway remembers of one preview URL. No method blocks. */
final class Preview implements AutoCloseable {
    /** The net for a change whose notice was lost. */
    private static final Duration ROUTE_LIFE = Duration.ofSeconds(2);

    /** How long a visitor waits for the store, if the last route that it gave may still do. */
    private static final Duration STORE_PATIENCE = Duration.ofSeconds(1);

    private final String projectId;
    private final ChangeNotices changes;
    private final Supplier<CompletableFuture<Optional<Route>>> read;
    private final Waker waker;
    private final ErrorReports errors;
    private final ChangeNotices.Subscription subscription;
    private @Nullable CompletableFuture<Optional<Route>> route;
    private long readAtNanos;
    private long reads;
    private long answered;

    /** The store's last answer, if that had an endpoint. */
    private @Nullable Route serving;

    private boolean storeIsSilent;

    Preview(
            String projectId,
            ChangeNotices changes,
            Supplier<CompletableFuture<Optional<Route>>> read,
            Waker waker,
            ErrorReports errors) {
        this.projectId = projectId;
        this.changes = changes;
        this.read = read;
        this.waker = waker;
        this.errors = errors;
        subscription = changes.subscribe(projectId, this::forgetRoute);
    }

    /** Empty once the project is deleted or has another URL. A preview that runs is served while the store is down. */
    synchronized CompletableFuture<Optional<Route>> route() {
        if (route == null
                || route.isCompletedExceptionally()
                || System.nanoTime() - readAtNanos > ROUTE_LIFE.toNanos()) {
            route = readAfresh();
        }
        if (serving == null || (route.isDone() && !route.isCompletedExceptionally())) {
            return route;
        }
        return storeIsSilent
                ? CompletableFuture.completedFuture(Optional.of(serving))
                : route.copy()
                        .orTimeout(STORE_PATIENCE.toMillis(), TimeUnit.MILLISECONDS)
                        .exceptionallyCompose(_ -> fallBack());
    }

    /** Whether the route that an outage would fall back on may be wrong. */
    synchronized boolean isOutdated(boolean runs) {
        return serving == null ? runs : !runs || route == null;
    }

    @SuppressWarnings("NullableOptional") // It is null if the read failed.
    private synchronized void remember(long number, @Nullable Optional<Route> found) {
        if (found != null && number > answered) {
            answered = number;
            serving = found.filter(known -> known.endpoint() != null).orElse(null);
            storeIsSilent = false;
        }
    }

    private synchronized CompletableFuture<Optional<Route>> fallBack() {
        storeIsSilent = true;
        return serving == null ? route() : CompletableFuture.completedFuture(Optional.of(serving));
    }

    synchronized void forgetRoute() {
        route = null;
    }

    /** The store's own answer, with no fallback. */
    synchronized CompletableFuture<Optional<Route>> readAfresh() {
        long number = ++reads;
        route = read.get().whenComplete((found, _) -> remember(number, found));
        readAtNanos = System.nanoTime();
        return route;
    }

    /** Runs {@code action} if the URL stops being the project's, so that an open socket cannot outlive it. */
    @SuppressWarnings("FutureReturnValueIgnored") // After a failed read, the next change tries again.
    ChangeNotices.Subscription whenRevoked(Runnable action) {
        return changes.subscribe(projectId, () -> {
            readAfresh().thenAccept(found -> {
                if (found.isEmpty()) {
                    action.run();
                }
            });
        });
    }

    Waker waker() {
        return waker;
    }

    ErrorReports errors() {
        return errors;
    }

    @Override
    public void close() {
        subscription.close();
    }
}
