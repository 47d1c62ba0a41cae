package dev.pawl.core.memory;

import dev.pawl.domain.Refusal;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/**
 * An amount that tenants share. None may hold more than its share, each gets its requests in order, and the tenant that
 * holds least is served first.
 */
public final class Budget {
    /** Closing it gives the amount back, once. */
    public interface Hold extends AutoCloseable {
        Hold NONE = () -> {};

        @Override
        void close();

        default Hold and(Hold other) {
            return () -> {
                close();
                other.close();
            };
        }
    }

    private final long capacity;
    private final long share;
    private final Duration patience;
    private final Map<String, Long> held = new HashMap<>();
    private final List<Claim> waiting = new ArrayList<>();
    private long used;

    public Budget(long capacity, long share, Duration patience) {
        this.capacity = capacity;
        this.share = share;
        this.patience = patience;
    }

    /** The most that one tenant can hold. A request for more gets this much. */
    public long share() {
        return share;
    }

    /** Waits for room, or refuses. A caller that holds some already could be waiting for itself. */
    public Hold take(String tenant, long amount) {
        Claim claim = new Claim(tenant, amount);
        synchronized (this) {
            waiting.add(claim);
            serve();
        }
        try {
            return claim.granted.get(patience.toNanos(), TimeUnit.NANOSECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        } catch (ExecutionException | TimeoutException _) {
            // It is refused below.
        }
        claim.close();
        throw busy();
    }

    /** For a caller that cannot wait. */
    public synchronized Optional<Hold> takeIfFree(String tenant, long amount) {
        Claim claim = new Claim(tenant, amount);
        if (!claim.fitsShare() || !claim.fitsCapacity()) {
            return Optional.empty();
        }
        claim.grant();
        return Optional.of(claim);
    }

    static Refusal busy() {
        return new Refusal(Refusal.Code.BUSY, "Too many large requests are under way. Try again in a moment.");
    }

    private void serve() {
        for (Optional<Claim> next = next(); next.isPresent(); next = next()) {
            waiting.remove(next.get());
            next.get().grant();
        }
    }

    /** Room is saved up for a claim that does not fit yet. Only a tenant that holds nothing may pass it. */
    private Optional<Claim> next() {
        Map<String, Claim> firsts = new LinkedHashMap<>();
        waiting.forEach(claim -> firsts.putIfAbsent(claim.tenant, claim));
        List<Claim> inTurn = firsts.values().stream()
                .filter(Claim::fitsShare)
                .sorted(Comparator.comparingLong(Claim::tenantHolds))
                .toList();
        return inTurn.stream()
                .filter(claim -> claim.equals(inTurn.getFirst()) || claim.tenantHolds() == 0)
                .filter(Claim::fitsCapacity)
                .findFirst();
    }

    private final class Claim implements Hold {
        final String tenant;
        final long amount;
        final CompletableFuture<Hold> granted = new CompletableFuture<>();
        private boolean holding;

        Claim(String tenant, long amount) {
            this.tenant = tenant;
            this.amount = Math.min(amount, share);
        }

        long tenantHolds() {
            return held.getOrDefault(tenant, 0L);
        }

        boolean fitsShare() {
            return tenantHolds() + amount <= share;
        }

        boolean fitsCapacity() {
            return used + amount <= capacity;
        }

        void grant() {
            holding = true;
            count(amount);
            granted.complete(this);
        }

        @Override
        public void close() {
            synchronized (Budget.this) {
                if (holding) {
                    holding = false;
                    count(-amount);
                } else {
                    waiting.remove(this);
                }
                if (!waiting.isEmpty()) {
                    serve();
                }
            }
        }

        private void count(long change) {
            used += change;
            held.put(tenant, tenantHolds() + change);
            held.remove(tenant, 0L);
        }
    }
}
