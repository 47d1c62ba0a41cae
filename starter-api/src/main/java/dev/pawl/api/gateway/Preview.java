package dev.pawl.api.gateway;

import dev.pawl.store.database.ChangeNotices;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** What the gateway remembers of one preview URL. No method blocks. */
final class Preview implements AutoCloseable {
    /** The net for a change whose notice was lost. */
    private static final Duration ROUTE_LIFE = Duration.ofSeconds(2);

    private final String projectId;
    private final ChangeNotices changes;
    private final Supplier<CompletableFuture<Optional<Route>>> read;
    private final Waker waker;
    private final ErrorReports errors;
    private final ChangeNotices.Subscription subscription;
    private @Nullable CompletableFuture<Optional<Route>> route;
    private long readAtNanos;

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

    /** Empty once the project is deleted or has another URL. */
    synchronized CompletableFuture<Optional<Route>> route() {
        if (route == null
                || route.isCompletedExceptionally()
                || System.nanoTime() - readAtNanos > ROUTE_LIFE.toNanos()) {
            route = read.get();
            readAtNanos = System.nanoTime();
        }
        return route;
    }

    synchronized void forgetRoute() {
        route = null;
    }

    /** Runs {@code action} if the URL stops being the project's, so that an open socket cannot outlive it. */
    @SuppressWarnings("FutureReturnValueIgnored") // After a failed read, the next change tries again.
    ChangeNotices.Subscription whenRevoked(Runnable action) {
        return changes.subscribe(projectId, () -> {
            forgetRoute();
            route().thenAccept(found -> {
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
