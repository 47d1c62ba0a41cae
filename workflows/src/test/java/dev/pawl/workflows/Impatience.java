package dev.pawl.workflows;

import io.temporal.activity.ActivityOptions;
import io.temporal.api.enums.v1.TimeoutType;
import io.temporal.common.interceptors.WorkerInterceptorBase;
import io.temporal.common.interceptors.WorkflowInboundCallsInterceptor;
import io.temporal.common.interceptors.WorkflowInboundCallsInterceptorBase;
import io.temporal.common.interceptors.WorkflowOutboundCallsInterceptor;
import io.temporal.common.interceptors.WorkflowOutboundCallsInterceptorBase;
import java.time.Duration;
import java.util.function.Predicate;

/** Shortens one activity's time limit, since the test server's clock cannot skip a running activity. */
final class Impatience extends WorkerInterceptorBase {
    private volatile String activity = "";
    private volatile Predicate<Target> when;
    private volatile TimeoutType limit;

    void about(String activity, Predicate<Target> when, TimeoutType limit) {
        this.limit = limit;
        this.when = when;
        this.activity = activity;
    }

    @Override
    public WorkflowInboundCallsInterceptor interceptWorkflow(WorkflowInboundCallsInterceptor next) {
        return new WorkflowInboundCallsInterceptorBase(next) {
            @Override
            public void init(WorkflowOutboundCallsInterceptor calls) {
                super.init(new WorkflowOutboundCallsInterceptorBase(calls) {
                    @Override
                    public <R> ActivityOutput<R> executeActivity(ActivityInput<R> input) {
                        return super.executeActivity(hurried(input));
                    }
                });
            }
        };
    }

    private <R> WorkflowOutboundCallsInterceptor.ActivityInput<R> hurried(
            WorkflowOutboundCallsInterceptor.ActivityInput<R> input) {
        if (!input.getActivityName().equalsIgnoreCase(activity) || !when.test((Target) input.getArgs()[0])) {
            return input;
        }
        ActivityOptions.Builder builder = input.getOptions().toBuilder();
        ActivityOptions options = (limit == TimeoutType.TIMEOUT_TYPE_HEARTBEAT
                        ? builder.setHeartbeatTimeout(Duration.ofMillis(100))
                        : builder.setStartToCloseTimeout(Duration.ofMillis(100)))
                .build();
        return new WorkflowOutboundCallsInterceptor.ActivityInput<>(
                input.getActivityName(),
                input.getResultClass(),
                input.getResultType(),
                input.getArgs(),
                options,
                input.getHeader());
    }
}
