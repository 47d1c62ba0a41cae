package dev.pawl.runtime.restore;

import dev.pawl.store.tenant.Withdrawal;
import dev.pawl.store.tenant.Withdrawals;
import java.util.List;
import java.util.concurrent.Executors;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Copies each withdrawal to the record in Temporal: as it is committed, and every few seconds until that has worked. */
@SuppressWarnings("FutureReturnValueIgnored") // The tasks report their own failures.
public final class WithdrawalRelay implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(WithdrawalRelay.class);
    private static final long COPY_SECONDS = 5;
    private static final long CLAIM_SECONDS = 30;
    private static final long DRAIN_SECONDS = 3;

    private final Restores restores;
    private final RestoreWatch watch;
    private final Withdrawals withdrawals;
    private final ScheduledExecutorService thread = Executors.newSingleThreadScheduledExecutor(
            Thread.ofPlatform().name("withdrawal-relay-", 1).daemon().factory());
    private boolean failing;

    public WithdrawalRelay(Restores restores, RestoreWatch watch, Withdrawals withdrawals) {
        this.watch = watch;
        this.restores = restores;
        this.withdrawals = withdrawals;
        withdrawals.reportTo(this::wake);
        thread.scheduleWithFixedDelay(this::copy, 0, COPY_SECONDS, TimeUnit.SECONDS);
        thread.scheduleWithFixedDelay(this::claim, 0, CLAIM_SECONDS, TimeUnit.SECONDS);
    }

    private void wake() {
        try {
            thread.execute(this::copy);
        } catch (RejectedExecutionException stopping) {
            LOG.debug("A withdrawal is left for another process to copy");
        }
    }

    private void copy() {
        try {
            List<Withdrawal> due = withdrawals.uncopied(WithdrawalRecord.MOST_AT_ONCE);
            if (!due.isEmpty()) {
                restores.ownRecord().ifPresent(record -> {
                    record.append(due);
                    withdrawals.markCopied(due);
                    wake();
                });
            }
            failing = false;
        } catch (RuntimeException e) {
            if (!failing && !thread.isShutdown()) {
                LOG.warn("Could not copy withdrawals to Temporal, and will try again: {}", e.getMessage());
            }
            failing = true;
        }
    }

    /** This database still runs, so a copy of it is a rehearsal. No restore may repeat what is deleted there. */
    private void claim() {
        try {
            if (!watch.mayBeOutdated()) {
                restores.ownRecord().ifPresent(WithdrawalRecord::disownSuccessor);
            }
        } catch (RuntimeException e) {
            LOG.debug("Could not look for a copy of this database: {}", e.getMessage());
        }
    }

    /** A stop may be the first step of a restore, so what was just committed still gets its turn. */
    @Override
    public void close() {
        thread.shutdown();
        try {
            var _ = thread.awaitTermination(DRAIN_SECONDS, TimeUnit.SECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        thread.shutdownNow();
    }
}
