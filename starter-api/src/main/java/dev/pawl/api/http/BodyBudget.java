package dev.pawl.api.http;

import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.LoadingCache;
import dev.pawl.domain.Refusal;
import java.time.Duration;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;

/** Bounds the bytes of large bodies that are in memory at once. Small ones are bounded by the server's threads. */
final class BodyBudget {
    static final int FREE_BYTES = 256 << 10;
    /** A body, its strings and their decoded bytes are all in memory for a moment. */
    private static final int HEAP_PER_BYTE = 8;
    /** Three quarters of it hold one body of the largest size. */
    private static final long LEAST_BYTES = 134L << 20;

    private final Semaphore all;
    private final LoadingCache<String, Semaphore> byTenant;
    private final Duration patience;

    /** One tenant may have three quarters of the bytes. */
    BodyBudget(long bytes, Duration patience) {
        this.all = new Semaphore(kibibytes(bytes), true);
        this.byTenant =
                Caffeine.newBuilder().weakValues().build(tenant -> new Semaphore(kibibytes(bytes / 4 * 3), true));
        this.patience = patience;
    }

    static BodyBudget ofHeap() {
        return new BodyBudget(
                Math.max(LEAST_BYTES, Runtime.getRuntime().maxMemory() / HEAP_PER_BYTE), Duration.ofSeconds(10));
    }

    /** Waits for room, or refuses. Returns what gives the room back. */
    Runnable reserve(String tenant, long bytes) {
        int size = kibibytes(bytes);
        long deadline = System.nanoTime() + patience.toNanos();
        Semaphore own = byTenant.get(tenant);
        // The tenant's own first, so that its queue does not stand in front of the others.
        if (acquire(own, size, deadline)) {
            if (acquire(all, size, deadline)) {
                return () -> {
                    all.release(size);
                    own.release(size);
                };
            }
            own.release(size);
        }
        throw new Refusal(Refusal.Code.BUSY, "Too many large uploads are under way. Try again in a moment.");
    }

    private static boolean acquire(Semaphore room, int size, long deadline) {
        try {
            return room.tryAcquire(size, deadline - System.nanoTime(), TimeUnit.NANOSECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            return false;
        }
    }

    private static int kibibytes(long bytes) {
        return (int) (bytes >> 10);
    }
}
