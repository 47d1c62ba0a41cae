package dev.pawl.activities.data;

import dev.pawl.activities.attempt.Attempt;
import dev.pawl.activities.attempt.StepExecutor;
import dev.pawl.activities.sandbox.SandboxFleet;
import dev.pawl.store.sandbox.SandboxRecord;
import dev.pawl.store.sandbox.Sandboxes;
import dev.pawl.workflows.Target;
import jakarta.inject.Named;
import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Saves a sandbox's data while it runs: soon after each piece of work, and then regularly. */
@Named
public record RoutineSaves(
        Sandboxes sandboxes, DataKeeper keeper, DataNotices notices, SandboxFleet fleet, StepExecutor threads) {
    private static final Logger LOG = LoggerFactory.getLogger(RoutineSaves.class);

    /** In the background, for as long as the attempt lasts. */
    public void saveDuring(Target target, Attempt attempt) {
        attempt.everyTick(new Routine(target));
    }

    /** Runs at each tick of an attempt, and never holds one up. */
    private final class Routine implements Runnable {
        private static final Duration LOOK_EVERY = Duration.ofSeconds(2);
        private static final Duration SAVE_EVERY = Duration.ofSeconds(15);
        private static final int QUIET_FAILURES = 2;

        private final Target target;
        private Future<?> look = CompletableFuture.completedFuture(true);
        private Instant lookedAt = Instant.now();
        private Instant savedAt = Instant.EPOCH;
        private long savedEpoch;
        private int failures;

        Routine(Target target) {
            this.target = target;
        }

        @Override
        public void run() {
            if (look.isDone() && lookedAt.plus(LOOK_EVERY).isBefore(Instant.now())) {
                lookedAt = Instant.now();
                look = threads.service()
                        .submit(() -> sandboxes
                                .held(target.sandbox())
                                .filter(this::isDue)
                                .ifPresent(this::tryToSave));
            }
        }

        private boolean isDue(SandboxRecord sandbox) {
            boolean isAtRest = sandbox.role() == SandboxRecord.Role.WORKSPACE
                    ? sandbox.epoch() == target.epoch()
                    : sandbox.settled();
            return isAtRest
                    && sandbox.data().isReal()
                    && (sandbox.epoch() != savedEpoch
                            || savedAt.plus(SAVE_EVERY).isBefore(Instant.now()));
        }

        private void tryToSave(SandboxRecord sandbox) {
            savedAt = Instant.now();
            savedEpoch = sandbox.epoch();
            try {
                keeper.save(target.project(), sandbox, fleet.handle(target), false);
                failures = 0;
            } catch (RuntimeException e) {
                LOG.info("Could not save the data of {}: {}", target.project().workflowId(), e.getMessage());
                if (failures++ == QUIET_FAILURES) {
                    notices.notSaved(sandbox, "The last saves have failed, and Pawl goes on trying.");
                }
            }
        }
    }
}
