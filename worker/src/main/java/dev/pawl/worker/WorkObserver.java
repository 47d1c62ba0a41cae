package dev.pawl.worker;

import dev.pawl.domain.project.ProjectRef;
import dev.pawl.runtime.LogFields;
import dev.pawl.runtime.Traces;
import dev.pawl.store.upkeep.HealthQueries;
import io.micrometer.tracing.Span;
import io.micrometer.tracing.Tracer;
import io.temporal.activity.ActivityExecutionContext;
import io.temporal.activity.ActivityInfo;
import io.temporal.common.interceptors.ActivityInboundCallsInterceptor;
import io.temporal.common.interceptors.ActivityInboundCallsInterceptorBase;
import io.temporal.common.interceptors.WorkerInterceptorBase;
import io.temporal.common.interceptors.WorkflowInboundCallsInterceptor;
import io.temporal.common.interceptors.WorkflowInboundCallsInterceptorBase;
import io.temporal.failure.ApplicationFailure;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Gives each workflow and activity its log fields, and each activity's attempt its span and its count. */
final class WorkObserver extends WorkerInterceptorBase {
    /** Each runs for as long as its project is awake, which no trace could hold. */
    private static final Set<String> WATCHERS = Set.of("WatchSandbox", "WatchWorkspace");

    /** No heartbeat is sent meanwhile, so a slow database costs the activity a field, and not its attempt. */
    private static final long LOOKUP_MILLIS = 1000;

    private record Stored(@Nullable String trace, @Nullable String sandboxId) {
        static final Stored NOTHING = new Stored(null, null);
    }

    private final HealthQueries vitals;
    private final Tracer tracer;
    private final Traces traces;
    private final ActivityCounts counts;
    private final Executor lookups;

    WorkObserver(HealthQueries vitals, Tracer tracer, Traces traces, ActivityCounts counts, Executor lookups) {
        this.vitals = vitals;
        this.tracer = tracer;
        this.traces = traces;
        this.counts = counts;
        this.lookups = lookups;
    }

    @Override
    public WorkflowInboundCallsInterceptor interceptWorkflow(WorkflowInboundCallsInterceptor next) {
        return new WorkflowInboundCallsInterceptorBase(next) {
            @Override
            public WorkflowOutput execute(WorkflowInput input) {
                try (LogFields fields =
                        LogFields.of(WorkSubject.of("", input.getArguments()).logFields())) {
                    return super.execute(input);
                }
            }
        };
    }

    @Override
    public ActivityInboundCallsInterceptor interceptActivity(ActivityInboundCallsInterceptor next) {
        return new ActivityInboundCallsInterceptorBase(next) {
            private @Nullable ActivityInfo info;

            @Override
            public void init(ActivityExecutionContext context) {
                info = context.getInfo();
                super.init(context);
            }

            @Override
            public ActivityOutput execute(ActivityInput input) {
                return observe(Objects.requireNonNull(info), input.getArguments(), () -> super.execute(input));
            }
        };
    }

    private <T> T observe(ActivityInfo info, Object[] arguments, Supplier<T> activity) {
        String type = info.getActivityType();
        counts.begin(type, info.getAttempt());
        WorkSubject subject = WorkSubject.of(type, arguments);
        Stored stored = lookUp(subject);
        Map<String, String> fields = subject.logFields();
        if (stored.sandboxId() != null) {
            fields.put(LogFields.SANDBOX, stored.sandboxId());
        }
        try (LogFields logged = LogFields.of(fields)) {
            if (!subject.inBuild() && (info.isLocal() || WATCHERS.contains(type))) {
                return activity.get();
            }
            Span span = traces.takeOver(type, stored.trace()).tag("pawl.attempt", info.getAttempt());
            fields.forEach((name, value) -> span.tag("pawl." + name, value));
            return within(span, activity);
        }
    }

    private <T> T within(Span span, Supplier<T> activity) {
        try (Tracer.SpanInScope scope = tracer.withSpan(span)) {
            return activity.get();
        } catch (RuntimeException e) {
            if (e instanceof ApplicationFailure failure) {
                span.tag("pawl.error", failure.getType());
            }
            span.error(e);
            throw e;
        } finally {
            span.end();
        }
    }

    private Stored lookUp(WorkSubject subject) {
        ProjectRef project = subject.project();
        if (project == null || (!subject.inBuild() && subject.sandbox().isEmpty())) {
            return Stored.NOTHING;
        }
        return CompletableFuture.supplyAsync(
                        () -> {
                            Optional<String> trace = subject.inBuild()
                                    ? vitals.traceOf(project.id(), subject.version())
                                    : Optional.empty();
                            return new Stored(
                                    trace.orElse(null),
                                    vitals.sandboxId(subject.sandbox()).orElse(null));
                        },
                        lookups)
                .orTimeout(LOOKUP_MILLIS, TimeUnit.MILLISECONDS)
                .exceptionally(failure -> Stored.NOTHING)
                .join();
    }
}
