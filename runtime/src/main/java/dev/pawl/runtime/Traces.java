package dev.pawl.runtime;

import io.micrometer.tracing.Span;
import io.micrometer.tracing.Tracer;
import io.micrometer.tracing.propagation.Propagator;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Carries a trace through the store, which is the only queue between a request and the work that it asks for. */
public record Traces(Tracer tracer, Propagator propagator) {
    private static final String TRACEPARENT = "traceparent";

    /** Marks the moment with a span, in the current trace or else a new one, and gives the text that names it. */
    @Nullable
    String handOver(String name) {
        Span span = tracer.spanBuilder().name(name).kind(Span.Kind.PRODUCER).start();
        Map<String, String> headers = new HashMap<>();
        propagator.inject(span.context(), headers, (carrier, key, value) -> headers.put(key, value));
        span.end();
        return headers.get(TRACEPARENT);
    }

    /** Starts a span beneath one that was handed over, or with none a new trace. The caller ends it. */
    public Span takeOver(String name, @Nullable String traceparent) {
        Span.Builder span = traceparent == null
                ? tracer.spanBuilder().setNoParent()
                : propagator.extract(Map.of(TRACEPARENT, traceparent), Map::get);
        return span.name(name).start();
    }
}
