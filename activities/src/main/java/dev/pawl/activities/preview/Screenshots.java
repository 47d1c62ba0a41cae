package dev.pawl.activities.preview;

import dev.pawl.activities.attempt.StepExecutor;
import dev.pawl.core.sandbox.SidecarClient;
import dev.pawl.domain.build.Build;
import dev.pawl.store.build.BuildProgress;
import dev.pawl.store.build.Builds;
import dev.pawl.workflows.Target;
import jakarta.inject.Named;
import java.time.Duration;
import java.time.Instant;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Keeps the picture of what a check saw. A build that loses its picture is no worse for it. */
@Named
public record Screenshots(BuildProgress progress, Builds builds, StepExecutor threads) {
    private static final Logger LOG = LoggerFactory.getLogger(Screenshots.class);
    private static final Duration PATIENCE = Duration.ofSeconds(2);
    private static final long POLL_MILLIS = 25;

    void keep(Target trial, SidecarClient sidecar) {
        try {
            sidecar.screenshot(trial.epoch())
                    .ifPresent(png -> progress.keepScreenshot(trial.project(), trial.build(), png));
        } catch (RuntimeException e) {
            LOG.info("No screenshot for {}: {}", trial.project().buildWorkflowId(trial.build()), e.getMessage());
        }
    }

    void keepInBackground(Target trial, SidecarClient sidecar) {
        threads.service().execute(() -> keep(trial, sidecar));
    }

    /** A pause straight after the verdict would cut off the picture, which any worker may be fetching. */
    public void awaitBeforePause(Target live) throws InterruptedException {
        while (builds.get(live.projectId(), live.version())
                .filter(build -> build.screenshot() == null)
                .map(Build::endedAt)
                .filter(ended -> ended.plus(PATIENCE).isAfter(Instant.now()))
                .isPresent()) {
            Thread.sleep(POLL_MILLIS);
        }
    }
}
