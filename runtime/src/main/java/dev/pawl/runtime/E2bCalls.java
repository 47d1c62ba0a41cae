package dev.pawl.runtime;

import dev.pawl.domain.WireNames;
import dev.pawl.e2b.client.CallListener;
import dev.pawl.e2b.client.E2bException;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Timer;
import io.micrometer.tracing.Span;
import io.micrometer.tracing.Tracer;
import org.jspecify.annotations.Nullable;

/** Counts and times every call to E2B, and traces those that are part of a trace. */
record E2bCalls(MeterRegistry meters, Tracer tracer) implements CallListener {

    @Override
    public End begin(String operation) {
        Timer.Sample sample = Timer.start(meters);
        // A watcher polls for hours, and each poll would be a trace of its own.
        Span parent = tracer.currentSpan();
        Span span = parent == null || parent.isNoop()
                ? Span.NOOP
                : tracer.spanBuilder()
                        .name("e2b " + operation)
                        .kind(Span.Kind.CLIENT)
                        .start();
        return failure -> {
            String outcome = outcome(failure);
            sample.stop(Timers.histogram("pawl.e2b.call", "How long E2B took to answer")
                    .tag("operation", operation)
                    .register(meters));
            Counter.builder("pawl.e2b.calls")
                    .description("Calls to E2B, each retry included")
                    .tags("operation", operation, "outcome", outcome)
                    .register(meters)
                    .increment();
            if (failure instanceof E2bException known && known.retryable()) {
                span.error(known);
            }
            span.tag("pawl.outcome", outcome).end();
        };
    }

    private static String outcome(@Nullable RuntimeException failure) {
        if (failure == null) {
            return "ok";
        }
        return WireNames.name(failure instanceof E2bException known ? known.kind() : E2bException.Kind.INVALID);
    }
}
