package dev.pawl.activities;

import dev.pawl.activities.check.Sidecar;
import dev.pawl.domain.Build;
import dev.pawl.store.Store;
import dev.pawl.workflows.Target;
import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.ExecutorService;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Keeps the picture of what a check saw. A build that loses its picture is no worse for it. */
final class Screenshots {
    private static final Logger LOG = LoggerFactory.getLogger(Screenshots.class);
    private static final Duration PATIENCE = Duration.ofSeconds(2);
    private static final long POLL_MILLIS = 25;

    private final Store store;
    private final ExecutorService threads;

    Screenshots(Store store, ExecutorService threads) {
        this.store = store;
        this.threads = threads;
    }

    void keep(Target trial, Sidecar sidecar) {
        try {
            sidecar.screenshot(trial.epoch())
                    .ifPresent(png -> store.progress().keepScreenshot(trial.project(), trial.build(), png));
        } catch (RuntimeException e) {
            LOG.info("No screenshot for {}: {}", trial.project().buildWorkflowId(trial.build()), e.getMessage());
        }
    }

    void keepInBackground(Target trial, Sidecar sidecar) {
        threads.execute(() -> keep(trial, sidecar));
    }

    /** A pause straight after the verdict would cut off the picture, which any worker may be fetching. */
    static void awaitBeforePause(Store store, Target live) throws InterruptedException {
        while (store.builds()
                .get(live.project().id(), live.version())
                .filter(build -> build.screenshot() == null)
                .map(Build::endedAt)
                .filter(ended -> ended.plus(PATIENCE).isAfter(Instant.now()))
                .isPresent()) {
            Thread.sleep(POLL_MILLIS);
        }
    }
}
