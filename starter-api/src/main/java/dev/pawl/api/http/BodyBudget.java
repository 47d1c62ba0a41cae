package dev.pawl.api.http;

import dev.pawl.domain.Refusal;
import java.time.Duration;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;

/** Bounds the bytes of large bodies that are in memory at once. Small ones are bounded by the server's threads. */
final class BodyBudget {
    static final int FREE_BYTES = 256 << 10;
    /** A body, its strings and their decoded bytes are all in memory for a moment. */
    private static final int HEAP_PER_BYTE = 8;

    private final Semaphore kibibytes;
    private final Duration patience;

    BodyBudget(long bytes, Duration patience) {
        this.kibibytes = new Semaphore(kibibytes(bytes), true);
        this.patience = patience;
    }

    /** A share of the heap, and always enough for one body of the largest size. */
    static BodyBudget ofHeap() {
        return new BodyBudget(
                Math.max(ApiRequest.MAX_BYTES, Runtime.getRuntime().maxMemory() / HEAP_PER_BYTE),
                Duration.ofSeconds(10));
    }

    /** Waits for room, or refuses. Returns what gives the room back. */
    Runnable reserve(long bytes) {
        int share = kibibytes(bytes);
        try {
            if (kibibytes.tryAcquire(share, patience.toMillis(), TimeUnit.MILLISECONDS)) {
                return () -> kibibytes.release(share);
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        throw new Refusal(Refusal.Code.BUSY, "Too many large uploads are under way. Try again in a moment.");
    }

    private static int kibibytes(long bytes) {
        return (int) (bytes >> 10);
    }
}
