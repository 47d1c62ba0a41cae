package dev.pawl.core.memory;

import jakarta.inject.Named;
import java.time.Duration;
import java.util.function.Supplier;

/**
 * Divides this node's heap, and some temporary disk, among tenants' requests. Bytes that wait for a client's network
 * wait on disk, so a slow client keeps no memory from others.
 */
@Named
public final class NodeBudget {
    /** This much is not worth counting: the server's threads bound it. */
    public static final int SMALL_BYTES = 128 << 10;

    /** For each client's socket. The kernel would give megabytes, and a few hundred who stall would use up its own. */
    public static final int SEND_BUFFER_BYTES = 128 << 10;

    private static final long DISK_BYTES = 4L << 30;
    private static final long PIECES_BYTES = 16 << 20;
    private static final long REPLY_BYTES = 8 << 20;
    private static final Duration PATIENCE = Duration.ofSeconds(30);

    private final Budget heap = shared(Runtime.getRuntime().maxMemory() / 16 * 9);
    private final Budget disk = shared(DISK_BYTES);

    /** Apart from the heap's, since a request that holds some of that must still get its pieces. */
    private final Budget pieces = shared(PIECES_BYTES);

    /** Nobody holds it while a client reads, so a turn always comes. A refusal could cut a reply short. */
    private final Budget replies = shared(Runtime.getRuntime().maxMemory() / 8, Duration.ofMinutes(5));

    /** One tenant may have three quarters of it. */
    public static Budget shared(long capacity) {
        return shared(capacity, PATIENCE);
    }

    private static Budget shared(long capacity, Duration patience) {
        return new Budget(capacity, capacity / 4 * 3, patience);
    }

    public long largestHold() {
        return heap.share();
    }

    /** Waits for room, or refuses. */
    public Budget.Hold heap(String tenant, long bytes) {
        return bytes <= SMALL_BYTES ? Budget.Hold.NONE : heap.take(tenant, bytes);
    }

    /** For work inside a transaction, which must not wait. */
    public Budget.Hold heapAtOnce(String tenant, long bytes) {
        return bytes <= SMALL_BYTES
                ? Budget.Hold.NONE
                : heap.takeIfFree(tenant, bytes).orElseThrow(Budget::busy);
    }

    /** Makes something large, which counts until it is closed. */
    public <T> Held<T> hold(String tenant, long bytes, Supplier<T> make) {
        Budget.Hold hold = heap(tenant, bytes);
        try {
            return new Held<>(make.get(), hold);
        } catch (RuntimeException e) {
            hold.close();
            throw e;
        }
    }

    public Budget.Hold disk(String tenant, long bytes) {
        return bytes <= SMALL_BYTES ? Budget.Hold.NONE : disk.take(tenant, bytes);
    }

    /** Room to make a reply or a slice of one, with more for the parts that are known to be large. */
    public Budget.Hold reply(String tenant, long moreBytes) {
        return replies.take(tenant, REPLY_BYTES + moreBytes);
    }

    Budget.Hold piece(String tenant, long bytes) {
        return bytes <= SMALL_BYTES ? Budget.Hold.NONE : pieces.take(tenant, bytes);
    }
}
