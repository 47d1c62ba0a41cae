package dev.pawl.store.tenant;

import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.LoadingCache;
import dev.pawl.domain.Limits;
import java.time.Duration;
import java.time.Instant;
import java.util.function.Function;

/**
 * Holds each tenant to a limit that is costly to measure. This process counts down from the last measurement, and a
 * request waits for a new one only when that count has run out.
 */
final class Headroom {
    private static final Duration REFRESH = Duration.ofMinutes(5);

    /** A flood of requests that are refused shares one measurement. */
    private static final Duration REFUSAL_LIFE = Duration.ofSeconds(1);

    record Usage(long used, long limit) {
        static final Usage UNLIMITED = new Usage(0, Long.MAX_VALUE);
    }

    private final String what;
    private final Function<String, Usage> measure;
    private final LoadingCache<String, Tally> tallies;

    /** @param what starts the sentence of a refusal */
    Headroom(String what, Function<String, Usage> measure) {
        this.what = what;
        this.measure = measure;
        tallies = Caffeine.newBuilder()
                .refreshAfterWrite(REFRESH)
                .expireAfterAccess(Duration.ofDays(1))
                .build(tenant -> new Tally(tenant));
    }

    void take(String tenant, long amount) {
        tallies.get(tenant).take(amount);
    }

    void forget(String tenant) {
        tallies.invalidate(tenant);
    }

    private final class Tally {
        private final String tenant;
        private Usage usage;
        private Instant refusesUntil = Instant.MIN;

        Tally(String tenant) {
            this.tenant = tenant;
            usage = measure.apply(tenant);
        }

        synchronized void take(long amount) {
            if (!fits(amount) && Instant.now().isAfter(refusesUntil)) {
                usage = measure.apply(tenant);
                refusesUntil = fits(amount) ? Instant.MIN : Instant.now().plus(REFUSAL_LIFE);
            }
            Limits.check(usage.used() + amount, usage.limit(), what);
            usage = new Usage(usage.used() + amount, usage.limit());
        }

        private boolean fits(long amount) {
            return usage.used() + amount <= usage.limit();
        }
    }
}
