package dev.pawl.workflows;

import io.temporal.activity.ActivityOptions;
import io.temporal.common.interceptors.WorkerInterceptorBase;
import io.temporal.common.interceptors.WorkflowInboundCallsInterceptor;
import io.temporal.common.interceptors.WorkflowInboundCallsInterceptorBase;
import io.temporal.common.interceptors.WorkflowOutboundCallsInterceptor;
import io.temporal.common.interceptors.WorkflowOutboundCallsInterceptorBase;
import java.time.Duration;
import java.util.function.Predicate;

/** Shortens one activity's heartbeat timeout, since the test server's clock cannot skip a running activity. */
final class Impatience extends WorkerInterceptorBase {
    private volatile String activity = "";
    private volatile Predicate<Target> when;

    void about(String activity, Predicate<Target> when) {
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
        ActivityOptions options = input.getOptions().toBuilder()
                .setHeartbeatTimeout(Duration.ofMillis(100))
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
