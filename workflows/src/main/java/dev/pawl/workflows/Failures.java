package dev.pawl.workflows;

import dev.pawl.domain.build.Blame;
import dev.pawl.domain.build.ErrorCode;
import io.temporal.failure.ActivityFailure;
import io.temporal.failure.ApplicationErrorCategory;
import io.temporal.failure.ApplicationFailure;
import io.temporal.failure.TemporalFailure;
import io.temporal.workflow.Workflow;
import java.time.Duration;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** An {@link ErrorCode} travels through Temporal as the type of an application failure. */
public final class Failures {
    static final String WORKER_STOPPED = "WORKER_STOPPED";

    static final String STORE_DOWN = "STORE_DOWN";

    private Failures() {}

    /** Says nothing about the step, which is tried until the database is back. */
    public static ApplicationFailure storeDown() {
        ApplicationFailure failure = ApplicationFailure.newFailure("The database is not available.", STORE_DOWN);
        failure.setStackTrace(new StackTraceElement[0]);
        return failure;
    }

    static boolean hasType(ActivityFailure failure, String type) {
        return failure.getCause() instanceof ApplicationFailure thrown && type.equals(thrown.getType());
    }

    /** Hands an activity to another worker, because this one is shutting down. */
    public static ApplicationFailure workerStopped() {
        return ApplicationFailure.newBuilder()
                .setMessage("The worker is shutting down.")
                .setType(WORKER_STOPPED)
                .setNextRetryDelay(Duration.ofMillis(100))
                .setCategory(ApplicationErrorCategory.BENIGN)
                .build();
    }

    static ApplicationFailure of(ErrorCode code, TemporalFailure cause) {
        return of(code, false, cause);
    }

    /** The code says it all, so there is no stack trace. Temporal does not log a failure that is no fault of Pawl's. */
    public static ApplicationFailure of(ErrorCode code, boolean retry, @Nullable TemporalFailure cause) {
        boolean expected = code.blame() == Blame.CODE || code == ErrorCode.PLAN_LIMIT;
        ApplicationFailure failure = ApplicationFailure.newBuilder()
                .setMessage(code.summary())
                .setType(code.name())
                .setNonRetryable(!retry)
                .setCause(cause)
                .setCategory(expected ? ApplicationErrorCategory.BENIGN : ApplicationErrorCategory.UNSPECIFIED)
                .build();
        failure.setStackTrace(new StackTraceElement[0]);
        return failure;
    }

    public static ErrorCode codeOf(TemporalFailure failure) {
        Throwable cause = failure instanceof ActivityFailure ? failure.getCause() : failure;
        String type = cause instanceof ApplicationFailure application ? application.getType() : "";
        return Arrays.stream(ErrorCode.values())
                .filter(code -> code.name().equals(type))
                .findFirst()
                .orElse(ErrorCode.INTERNAL_ERROR);
    }

    /** Runs to its end even in a workflow that was cancelled. */
    public static void regardless(Runnable compensation) {
        Workflow.newDetachedCancellationScope(compensation).run();
    }
}
