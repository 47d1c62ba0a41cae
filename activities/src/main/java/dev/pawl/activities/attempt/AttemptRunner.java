package dev.pawl.activities.attempt;

import static java.util.Objects.requireNonNull;

import dev.pawl.activities.recipe.RecipeCache;
import dev.pawl.activities.sandbox.SandboxFleet;
import dev.pawl.core.sandbox.NotSetUp;
import dev.pawl.core.sandbox.SandboxHandle;
import dev.pawl.core.sandbox.SidecarException;
import dev.pawl.domain.Refusal;
import dev.pawl.domain.build.BuildError;
import dev.pawl.domain.build.BuildFailure;
import dev.pawl.domain.build.ErrorCode;
import dev.pawl.e2b.client.E2bException;
import dev.pawl.store.build.StepFaults;
import dev.pawl.workflows.Failures;
import dev.pawl.workflows.Target;
import io.temporal.activity.Activity;
import io.temporal.activity.ActivityExecutionContext;
import io.temporal.client.ActivityWorkerShutdownException;
import io.temporal.failure.ApplicationFailure;
import jakarta.inject.Named;
import java.io.IOException;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Runs an activity's body beside its heartbeat. Nothing interrupts a blocked socket, so the body gets its own thread,
 * and a cancelled or overdue one is left to run out: the epoch keeps it from doing harm.
 */
@Named
public record AttemptRunner(StepFaults faults, SandboxFleet fleet, RecipeCache recipes, StepExecutor threads) {
    private static final Logger LOG = LoggerFactory.getLogger(AttemptRunner.class);
    private static final long TICK_MILLIS = 200;
    private static final int TICKS_PER_UPKEEP = 8;

    /** A resume and a set-up. */
    private static final int MENDS = 2;

    private static final Set<ErrorCode> PASSING = Set.of(ErrorCode.REGISTRY_UNAVAILABLE, ErrorCode.E2B_BUSY);

    /**
     * What an activity is called when it goes wrong, and how closely it is watched.
     *
     * @param onFault the code of a platform fault that has no more exact one
     * @param beatsSeldom whether it heartbeats only as often as its heartbeat timeout demands
     */
    public record Rules(
            ErrorCode onFault,
            ErrorCode onTimeout,
            @Nullable Duration limit,
            boolean beatsSeldom) {
        public static final Rules USUAL = of(ErrorCode.E2B_UNAVAILABLE, ErrorCode.COMMAND_TIMEOUT);
        /** A watcher runs for each awake project, and nothing waits on its cancellation, so it heartbeats seldom. */
        public static final Rules WATCH = new Rules(ErrorCode.E2B_UNAVAILABLE, ErrorCode.COMMAND_TIMEOUT, null, true);

        public static Rules of(ErrorCode onFault, ErrorCode onTimeout) {
            return new Rules(onFault, onTimeout, null, false);
        }

        public Rules within(Duration duration) {
            return new Rules(onFault, onTimeout, duration, beatsSeldom);
        }
    }

    public interface Body<T> {
        T run(Attempt attempt) throws IOException, InterruptedException;
    }

    public interface Action {
        void run(Attempt attempt) throws IOException, InterruptedException;
    }

    public interface BodyInSandbox<T> {
        T run(Attempt attempt, SandboxHandle handle) throws IOException, InterruptedException;
    }

    public interface ActionInSandbox {
        void run(Attempt attempt, SandboxHandle handle) throws IOException, InterruptedException;
    }

    public void run(Target target, Rules rules, Action action) {
        get(target, rules, attempt -> {
            action.run(attempt);
            return true;
        });
    }

    public void runInSandbox(Target target, Rules rules, ActionInSandbox action) {
        getInSandbox(target, rules, (attempt, handle) -> {
            action.run(attempt, handle);
            return true;
        });
    }

    /**
     * Every step inside a sandbox goes through here, since any of them may find it changed. E2B pauses a sandbox while
     * Pawl is down and at the plan's limit on one run, and an upgrade of Pawl outdates its script and sidecar.
     */
    public <T> T getInSandbox(Target target, Rules rules, BodyInSandbox<T> body) {
        return get(target, rules, attempt -> {
            SandboxHandle handle = fleet.handle(target);
            for (int mends = 0; ; mends++) {
                try {
                    return body.run(attempt, handle);
                } catch (NotSetUp e) {
                    if (mends == MENDS || attempt.isOver()) {
                        throw new SidecarException(ErrorCode.CHECK_UNAVAILABLE, "Its set-up did not last.", e);
                    }
                    handle.setUp();
                } catch (E2bException e) {
                    if (e.kind() != E2bException.Kind.SANDBOX_NOT_RUNNING || mends == MENDS || attempt.isOver()) {
                        throw e;
                    }
                    fleet.resumeInStep(target);
                }
                attempt.startOver();
            }
        });
    }

    public <T> T get(Target target, Rules rules, Body<T> body) {
        ActivityExecutionContext context = Activity.getExecutionContext();
        boolean local = context.getInfo().isLocal();
        Attempt attempt = new Attempt(
                context.getInfo().getAttempt(),
                local ? 0 : context.getHeartbeatDetails(Long.class).orElse(0L));
        try {
            // A stalled worker still takes tasks, which may be long over when it goes on. Then this throws.
            context.heartbeat(attempt.progress());
            Future<T> result = threads.service().submit(() -> body.run(attempt));
            return await(target, rules, attempt, result, context);
        } catch (ExecutionException e) {
            throw translate(
                    target,
                    rules,
                    requireNonNull(e.getCause()),
                    context.getInfo().getActivityType());
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw Failures.workerStopped();
        } catch (ActivityWorkerShutdownException e) {
            throw Failures.workerStopped();
        } finally {
            attempt.end();
        }
    }

    private <T> T await(Target target, Rules rules, Attempt attempt, Future<T> result, ActivityExecutionContext context)
            throws ExecutionException, InterruptedException {
        long started = System.nanoTime();
        long beatAt = started;
        // From the task, since one that an earlier release scheduled has a shorter timeout.
        long nanosPerBeat =
                rules.beatsSeldom() ? context.getInfo().getHeartbeatTimeout().toNanos() * 4 / 5 : 0;
        // At once, or a run of quick steps would never renew the lease.
        Future<?> upkeep = threads.service().submit(() -> fleet.maintain(target.sandbox()));
        for (long tick = 1; ; tick++) {
            try {
                return result.get(TICK_MILLIS, TimeUnit.MILLISECONDS);
            } catch (TimeoutException stillRunning) {
                if (rules.limit() != null
                        && System.nanoTime() - started > rules.limit().toNanos()) {
                    throw report(target, BuildError.of(rules.onTimeout()), true);
                }
            }
            if (attempt.takeDoubt() || System.nanoTime() - beatAt >= nanosPerBeat) {
                beatAt = System.nanoTime();
                context.heartbeat(attempt.progress());
            }
            if (tick % TICKS_PER_UPKEEP == 0 && upkeep.isDone()) {
                upkeep = threads.service().submit(() -> fleet.maintain(target.sandbox()));
            }
            attempt.tick();
        }
    }

    private ApplicationFailure translate(Target target, Rules rules, Throwable cause, String activity) {
        if (cause instanceof BuildFailure failure) {
            return report(
                    target, failure.error(), PASSING.contains(failure.error().code()));
        }
        if (cause instanceof SandboxHandle.FilesMoved) {
            return report(
                    target, BuildError.of(ErrorCode.SANDBOX_LOST, "The sandbox came back with other files."), false);
        }
        if (cause instanceof E2bException failure) {
            LOG.info("{} of {} met a fault: {}", activity, target.project().workflowId(), failure.getMessage());
            return translate(target, rules, failure);
        }
        if (cause instanceof SidecarException failure) {
            LOG.info(
                    "{} of {} met a fault in the sidecar",
                    activity,
                    target.project().workflowId());
            return report(
                    target, BuildError.of(failure.code(), failure.code().summary() + " " + failure.getMessage()), true);
        }
        return UnexpectedFaults.coded(Activity.getExecutionContext().getInfo(), cause);
    }

    private ApplicationFailure translate(Target target, Rules rules, E2bException failure) {
        boolean notRunning = failure.kind() == E2bException.Kind.SANDBOX_NOT_RUNNING;
        if (notRunning && !fleet.mayBeRunning(target.sandbox())) {
            return report(target, BuildError.of(ErrorCode.SANDBOX_LOST), false);
        }
        ErrorCode code = switch (failure.kind()) {
            case DENIED -> ErrorCode.E2B_DENIED;
            case DISK_FULL -> ErrorCode.DISK_FULL;
            case TIMEOUT -> rules.onTimeout();
            default -> rules.onFault();
        };
        ApplicationFailure reported = report(
                target,
                BuildError.of(code, code.summary() + " " + failure.getMessage()),
                notRunning || failure.retryable());
        failure.retryAfter().ifPresent(reported::setNextRetryDelay);
        return reported;
    }

    /** The detail goes to the store. Only the code and its fixed summary go to Temporal. */
    public ApplicationFailure report(Target target, BuildError error, boolean retry) {
        try {
            faults.record(target.projectId(), target.epoch(), error.mapText(recipes.mask(target)));
        } catch (Refusal purged) {
            LOG.debug("The project of a failed step is gone");
        }
        return Failures.of(error.code(), retry, null);
    }
}
