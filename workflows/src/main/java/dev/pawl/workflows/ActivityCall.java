package dev.pawl.workflows;

import dev.pawl.domain.build.ErrorCode;
import dev.pawl.workflows.sandbox.SandboxSteps;
import io.temporal.activity.ActivityCancellationType;
import io.temporal.activity.ActivityOptions;
import io.temporal.activity.LocalActivityOptions;
import io.temporal.api.enums.v1.TimeoutType;
import io.temporal.common.RetryOptions;
import io.temporal.failure.ActivityFailure;
import io.temporal.failure.TimeoutFailure;
import io.temporal.workflow.CancellationScope;
import io.temporal.workflow.Promise;
import io.temporal.workflow.TimerOptions;
import io.temporal.workflow.Workflow;
import java.time.Duration;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;

/** Each activity's time limit for one attempt, its attempts, and the error that its timeout gives. */
public enum ActivityCall {
    CREATE("Create a sandbox", Duration.ofMinutes(2), 6, ErrorCode.CREATE_TIMEOUT),
    RESUME("Resume the sandbox", Duration.ofMinutes(2), 4, ErrorCode.CONNECT_TIMEOUT),
    WRITE("Write the files", Duration.ofMinutes(10), 6, ErrorCode.COMMAND_TIMEOUT),
    INSTALL("Install the dependencies", Duration.ofMinutes(35), 5, ErrorCode.INSTALL_TIMEOUT),
    START("Start the server", Duration.ofMinutes(12), 6, ErrorCode.START_TIMEOUT),
    PREVIEW("Check the page in a browser", Duration.ofMinutes(12), 5, ErrorCode.CHECK_UNAVAILABLE),
    CONFIRM("Confirm that the server answers", Duration.ofMinutes(3), 3, ErrorCode.PREVIEW_UNREACHABLE),
    ORDER("Order spares", Duration.ofMinutes(1), 2, ErrorCode.COMMAND_TIMEOUT),
    SERVICES("Start the services", Duration.ofMinutes(6), 5, ErrorCode.COMMAND_TIMEOUT),
    COMMAND("Run the command", Duration.ofMinutes(65), 12, ErrorCode.COMMAND_TIMEOUT),
    SAVE("Save the workspace's changes and artifacts", Duration.ofMinutes(10), 6, ErrorCode.COMMAND_TIMEOUT),
    DATA("Save the data", Duration.ofMinutes(10), 3, ErrorCode.DATA_NOT_SAVED),
    PAUSE("Pause the sandbox", Duration.ofMinutes(3), 4, ErrorCode.PAUSE_TIMEOUT),
    RELEASE("Release the sandbox", Duration.ofMinutes(2), 8, ErrorCode.E2B_UNAVAILABLE);

    /** With the longest wait before a retry, this is how soon another worker takes over from one that died. */
    static final Duration HEARTBEAT_TIMEOUT = Duration.ofSeconds(5);

    /** Temporal Cloud bills each heartbeat, and a watcher runs for as long as its project is awake. */
    private static final Duration WATCHER_HEARTBEAT_TIMEOUT = Duration.ofSeconds(50);

    /** Only the next save of a service's edits waits for it. */
    private static final Duration WORKSPACE_WATCHER_HEARTBEAT_TIMEOUT = Duration.ofMinutes(3);

    private static final Duration FIRST_WAIT = Duration.ofMillis(300);
    private static final Duration LONGEST_WAIT = Duration.ofSeconds(3);

    /** Each try adds to the history, so the tries of a long outage are far apart. */
    private static final Duration LONGEST_WAIT_IN_OUTAGE = Duration.ofMinutes(1);

    private static final double OUTAGE_BACKOFF = 1.5;
    /** How long a call waits for E2B to have capacity again. */
    private static final Duration BUSY_PATIENCE = Duration.ofMinutes(2);

    private static final Duration BUSY_NAP = Duration.ofSeconds(5);
    /** How often a call gets its attempts anew because the last one lost its worker. */
    private static final int FRESH_STARTS = 3;

    private final String summary;
    private final long limitSeconds;
    private final int attempts;
    private final ErrorCode onTimeout;

    ActivityCall(String summary, Duration limit, int attempts, ErrorCode onTimeout) {
        this.summary = summary;
        this.limitSeconds = limit.toSeconds();
        this.attempts = attempts;
        this.onTimeout = onTimeout;
    }

    /** Runs an activity. A failure other than cancellation comes out with an {@link ErrorCode} as its type. */
    public <A> void run(Class<A> activities, Target target, Consumer<A> call) {
        get(activities, target, stub -> {
            call.accept(stub);
            return true;
        });
    }

    public <A, T> T get(Class<A> activities, Target target, Function<A, T> call) {
        return coded(
                call,
                Workflow.newActivityStub(
                        activities,
                        ActivityOptions.newBuilder()
                                .setSummary(summary(target))
                                .setStartToCloseTimeout(Duration.ofSeconds(limitSeconds))
                                .setHeartbeatTimeout(HEARTBEAT_TIMEOUT)
                                .setCancellationType(ActivityCancellationType.WAIT_CANCELLATION_COMPLETED)
                                .setRetryOptions(retries(attempts))
                                .build()));
    }

    /** For a step that is usually over sooner than a trip through the task queue. */
    public <A, T> T getLocally(Class<A> activities, Target target, Function<A, T> call) {
        return coded(
                call,
                Workflow.newLocalActivityStub(
                        activities,
                        LocalActivityOptions.newBuilder()
                                .setSummary(summary(target))
                                .setStartToCloseTimeout(Duration.ofSeconds(limitSeconds))
                                .setRetryOptions(retries(attempts))
                                .build()));
    }

    /**
     * For short calls to the store, which are tried for as long as it is down. Any other fault ends the tries, since the
     * worker marks it as final.
     */
    public static <A> A untilDone(Class<A> activities) {
        return Workflow.newLocalActivityStub(
                activities,
                LocalActivityOptions.newBuilder()
                        .setStartToCloseTimeout(Duration.ofMinutes(1))
                        // With no limit on either its time or its attempts, a local activity is never retried.
                        .setScheduleToCloseTimeout(Duration.ofDays(365))
                        .setRetryOptions(RetryOptions.newBuilder()
                                .setInitialInterval(FIRST_WAIT)
                                .setBackoffCoefficient(OUTAGE_BACKOFF)
                                .setMaximumInterval(LONGEST_WAIT_IN_OUTAGE)
                                .build())
                        .build());
    }

    public static SandboxSteps watcher() {
        return watcher(SandboxSteps.class, "Follow the server and renew the sandbox", WATCHER_HEARTBEAT_TIMEOUT);
    }

    public static <A> A workspaceWatcher(Class<A> activities) {
        return watcher(
                activities, "Save the services' edits and renew the sandbox", WORKSPACE_WATCHER_HEARTBEAT_TIMEOUT);
    }

    private static <A> A watcher(Class<A> activities, String summary, Duration heartbeatTimeout) {
        return Workflow.newActivityStub(
                activities,
                ActivityOptions.newBuilder()
                        .setSummary(summary)
                        .setStartToCloseTimeout(Duration.ofDays(2))
                        .setHeartbeatTimeout(heartbeatTimeout)
                        .setRetryOptions(retries(0))
                        .build());
    }

    private String summary(Target target) {
        return (target.purpose() == Target.Purpose.ROLLBACK ? "Rollback: " : "") + summary + " (v" + target.version()
                + ")";
    }

    private static RetryOptions retries(int attempts) {
        return RetryOptions.newBuilder()
                .setInitialInterval(FIRST_WAIT)
                .setMaximumInterval(LONGEST_WAIT)
                .setMaximumAttempts(attempts)
                .build();
    }

    private <A, T> T coded(Function<A, T> call, A stub) {
        int freshStarts = 0;
        long startedMillis = Workflow.currentTimeMillis();
        long napMillis = FIRST_WAIT.toMillis();
        while (true) {
            CancellationScope.throwCanceled();
            try {
                return call.apply(stub);
            } catch (ActivityFailure failure) {
                CancellationScope.throwCanceled();
                if (Failures.hasType(failure, Failures.STORE_DOWN)) {
                    nap(Duration.ofMillis(napMillis), "Wait for the database");
                    napMillis = Math.min((long) (napMillis * OUTAGE_BACKOFF), LONGEST_WAIT_IN_OUTAGE.toMillis());
                } else if (Failures.codeOf(failure) == ErrorCode.E2B_BUSY
                        && Workflow.currentTimeMillis() - startedMillis < BUSY_PATIENCE.toMillis()) {
                    nap(BUSY_NAP, "Wait for E2B");
                } else if (!lostItsWorker(failure) || freshStarts++ == FRESH_STARTS) {
                    throw Failures.of(
                            failure.getCause() instanceof TimeoutFailure ? onTimeout : Failures.codeOf(failure),
                            failure);
                }
            }
        }
    }

    /** A wait that an operator sees with its reason. */
    public static void nap(Duration time, String reason) {
        Workflow.newTimer(time, TimerOptions.newBuilder().setSummary(reason).build())
                .cancellableGet();
    }

    /** The same, which ends early once the condition holds. */
    public static void napUntil(Duration limit, String reason, Supplier<Boolean> condition) {
        if (condition.get()) {
            return;
        }
        TimerOptions options = TimerOptions.newBuilder().setSummary(reason).build();
        Workflow.newCancellationScope(scope -> {
                    // Handled, or Temporal logs each cancelled timer as a failure that nothing read.
                    Promise<Boolean> over = Workflow.newTimer(limit, options).handle((none, cancelled) -> true);
                    Workflow.await(() -> condition.get() || over.isCompleted());
                    scope.cancel();
                })
                .run();
    }

    /** A crash, a stall, a deploy and an outage of Temporal each use up attempts, and say nothing about the step. */
    private static boolean lostItsWorker(ActivityFailure failure) {
        return failure.getCause() instanceof TimeoutFailure timeout
                ? timeout.getTimeoutType() == TimeoutType.TIMEOUT_TYPE_HEARTBEAT
                : Failures.hasType(failure, Failures.WORKER_STOPPED);
    }
}
