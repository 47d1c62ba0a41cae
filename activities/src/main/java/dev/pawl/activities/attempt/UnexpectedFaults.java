package dev.pawl.activities.attempt;

import static java.util.Objects.requireNonNull;

import dev.pawl.domain.build.ErrorCode;
import dev.pawl.store.database.Outage;
import dev.pawl.workflows.Failures;
import io.temporal.activity.ActivityExecutionContext;
import io.temporal.activity.ActivityInfo;
import io.temporal.client.ActivityCompletionException;
import io.temporal.common.interceptors.ActivityInboundCallsInterceptor;
import io.temporal.common.interceptors.ActivityInboundCallsInterceptorBase;
import io.temporal.common.interceptors.WorkerInterceptorBase;
import io.temporal.failure.ApplicationFailure;
import io.temporal.failure.TemporalFailure;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Gives a code to whatever an activity throws that has none. Its message may quote a secret, and stays out. */
public final class UnexpectedFaults extends WorkerInterceptorBase {
    private static final Logger LOG = LoggerFactory.getLogger(UnexpectedFaults.class);

    /** A call to the store has no limit on its attempts, so that it outlasts an outage. Other faults get these. */
    private static final int LOCAL_ATTEMPTS = 3;

    @Override
    public ActivityInboundCallsInterceptor interceptActivity(ActivityInboundCallsInterceptor next) {
        return new ActivityInboundCallsInterceptorBase(next) {
            private @Nullable ActivityInfo activity;

            @Override
            public void init(ActivityExecutionContext context) {
                activity = context.getInfo();
                super.init(context);
            }

            @Override
            public ActivityOutput execute(ActivityInput input) {
                try {
                    return super.execute(input);
                } catch (TemporalFailure | ActivityCompletionException expected) {
                    throw expected;
                } catch (RuntimeException | Error fault) {
                    // An Error in a local activity would fail its workflow's task, again and again.
                    throw coded(requireNonNull(activity), fault);
                }
            }
        };
    }

    static ApplicationFailure coded(ActivityInfo activity, Throwable fault) {
        if (Outage.caused(fault)) {
            LOG.warn("{} waits for the database: {}", activity.getActivityType(), fault.getMessage());
            return Failures.storeDown();
        }
        LOG.error("{} of {} failed", activity.getActivityType(), activity.getWorkflowId(), fault);
        return Failures.of(
                ErrorCode.INTERNAL_ERROR, !activity.isLocal() || activity.getAttempt() < LOCAL_ATTEMPTS, null);
    }
}
