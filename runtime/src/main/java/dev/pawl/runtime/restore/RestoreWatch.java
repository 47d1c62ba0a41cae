package dev.pawl.runtime.restore;

import dev.pawl.store.upkeep.Pairing;
import dev.pawl.store.upkeep.Pairing.Namespace;
import java.util.Optional;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Knows whether the database awaits a worker's recovery, from the moment that it is made. */
public final class RestoreWatch implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(RestoreWatch.class);
    private static final long EVERY_SECONDS = 3;

    private final Restores restores;
    private final ScheduledExecutorService thread = Executors.newSingleThreadScheduledExecutor(
            Thread.ofPlatform().name("restore-watch-", 1).daemon().factory());

    /** Once the two have been seen to agree, a new namespace means that Temporal was wiped, and the database is sound. */
    private boolean hasAgreed;

    private volatile boolean outdated;
    private volatile @Nullable String fix;

    @SuppressWarnings("FutureReturnValueIgnored") // The task handles its own failures.
    public RestoreWatch(Restores restores) {
        this.restores = restores;
        look();
        thread.scheduleWithFixedDelay(this::look, EVERY_SECONDS, EVERY_SECONDS, TimeUnit.SECONDS);
    }

    /** Whether the database may hold keys and URLs that were withdrawn. It never blocks. */
    public boolean mayBeOutdated() {
        return outdated;
    }

    /** What the operator must do. */
    public Optional<String> fix() {
        return Optional.ofNullable(fix);
    }

    /** While the database or Temporal is down, what was last known stands. */
    public synchronized void look() {
        try {
            Pairing known = restores.recovery().pairing();
            if (known.isNew()) {
                return;
            }
            if (known.moved()) {
                outdated = true;
            }
            Namespace now = restores.namespaces().own();
            boolean agree = known.fits(now) && (hasAgreed || !restores.isBehind(now));
            hasAgreed |= agree;
            outdated = known.moved() || !hasAgreed;
            fix = agree ? null : restores.advice(known, now, restores.trail(known));
        } catch (RuntimeException e) {
            LOG.debug("Could not look for a restore: {}", e.getMessage());
        }
    }

    @Override
    public void close() {
        thread.shutdownNow();
    }
}
