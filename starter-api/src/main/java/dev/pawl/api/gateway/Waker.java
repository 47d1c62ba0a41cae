package dev.pawl.api.gateway;

import dev.pawl.core.ProjectWatches;
import dev.pawl.core.SignalRelay;
import dev.pawl.domain.project.Project;
import dev.pawl.domain.project.ProjectState;
import dev.pawl.domain.project.Wish;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.Predicate;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Wakes one project and keeps it awake. All of its waiting visitors share one wish and one watch. */
final class Waker {
    private static final Logger LOG = LoggerFactory.getLogger(Waker.class);
    private static final Duration VISIT_INTERVAL = Duration.ofSeconds(5);

    private static final Duration INPUT_LAG = Duration.ofSeconds(1);

    private final Site site;
    private final SignalRelay relay;
    private final ProjectWatches watches;
    private final Executor writers;
    private final WaitLimits patience;
    private CompletableFuture<?> waking = CompletableFuture.completedFuture(true);
    private CompletableFuture<?> starting = CompletableFuture.completedFuture(true);
    private Instant nextVisitAt = Instant.MIN;
    private volatile Instant restsUntil = Instant.MIN;

    Waker(Site site, SignalRelay relay, ProjectWatches watches, Executor writers, WaitLimits patience) {
        this.site = site;
        this.relay = relay;
        this.watches = watches;
        this.writers = writers;
        this.patience = patience;
    }

    /** Restarts the idle timer, unless that was done a moment ago. */
    synchronized void countVisit(Project project) {
        Instant now = Instant.now();
        if (now.isBefore(nextVisitAt)) {
            return;
        }
        nextVisitAt = now.plus(Collections.min(
                List.of(VISIT_INTERVAL, project.visitKeepsAwake().dividedBy(4))));
        writers.execute(() -> {
            try {
                site.recordVisit();
            } catch (RuntimeException e) {
                LOG.warn("Could not record a visit to project {}", site.projectId(), e);
            }
        });
    }

    /** Whether a wake failed so lately that another is not yet worth its cost. */
    boolean hasFailed() {
        return Instant.now().isBefore(restsUntil);
    }

    void noteFailure() {
        restsUntil = Instant.now().plus(patience.afterFailedWake());
    }

    /** Completes when the project is no longer starting. It wakes nothing. */
    synchronized CompletableFuture<?> started() {
        if (starting.isDone()) {
            starting = until(project -> project.state() != ProjectState.STARTING);
        }
        return starting;
    }

    /** Completes when another request has begun to wake the project, or after a moment. */
    CompletableFuture<?> stirred() {
        return watches.until(
                site.projectId(),
                INPUT_LAG,
                site::read,
                found -> found.map(Project::state)
                        .filter(state -> state == ProjectState.PAUSED || state == ProjectState.STOPPED)
                        .isEmpty());
    }

    /**
     * Completes when the project serves, or its wake is over.
     *
     * @param unreachable whether E2B's proxy denies a sandbox that the store takes to be serving
     */
    synchronized CompletableFuture<?> wake(boolean unreachable) {
        if (waking.isDone()) {
            // A visitor's wish gives way to a pending pause or stop, so it is made after them.
            waking = until(project -> project.wish() != Wish.PAUSE && project.wish() != Wish.STOP)
                    .thenComposeAsync(
                            found -> found.map(project -> wish(project, unreachable))
                                    .orElse(CompletableFuture.completedFuture(found)),
                            writers);
        }
        return waking;
    }

    private CompletableFuture<Optional<Project>> wish(Project before, boolean unreachable) {
        boolean seemsAwake = before.state() == ProjectState.RUNNING;
        if (seemsAwake && !unreachable) {
            return CompletableFuture.completedFuture(Optional.of(before));
        }
        site.wake();
        relay.wake();
        return until(project -> project.state() == ProjectState.RUNNING
                        ? !seemsAwake || project.wish() == null
                        : project.state() != ProjectState.STARTING)
                .whenComplete((after, failure) -> {
                    if (after != null && after.filter(Waker::failedToWake).isPresent()) {
                        noteFailure();
                    }
                });
    }

    private static boolean failedToWake(Project project) {
        return project.lastError() != null
                && project.wish() == null
                && (project.state() == ProjectState.STOPPED || project.state() == ProjectState.PAUSED);
    }

    private CompletableFuture<Optional<Project>> until(Predicate<Project> done) {
        return watches.until(
                site.projectId(), patience.start(), site::read, found -> found.isEmpty() || done.test(found.get()));
    }
}
