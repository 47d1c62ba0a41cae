package dev.pawl.worker;

import dev.pawl.runtime.LogFields;
import io.micrometer.tracing.Tracer;
import java.util.Map;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/** As many threads as steps need. Each task has the log fields and the span of the thread that gave it. */
final class StepThreads extends ThreadPoolExecutor {
    private final Tracer tracer;

    StepThreads(Tracer tracer) {
        super(
                0,
                Integer.MAX_VALUE,
                1,
                TimeUnit.MINUTES,
                new SynchronousQueue<>(),
                Thread.ofPlatform().name("pawl-step-", 1).daemon().factory());
        this.tracer = tracer;
    }

    @Override
    public void execute(Runnable task) {
        Map<String, String> inherited = LogFields.current();
        Runnable traced = tracer.currentTraceContext().wrap(task);
        super.execute(() -> {
            try (LogFields fields = LogFields.of(inherited)) {
                traced.run();
            }
        });
    }
}
