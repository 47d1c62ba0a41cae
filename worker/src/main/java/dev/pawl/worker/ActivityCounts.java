package dev.pawl.worker;

import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import io.temporal.common.metadata.POJOActivityImplMetadata;
import java.util.stream.Stream;

/** Counts compensations and retries. A replay runs no activity, and one worker gets each attempt. */
final class ActivityCounts {
    private static final String COMPENSATION = "Compensate";

    private final MeterRegistry meters;

    ActivityCounts(MeterRegistry meters, Object[] implementations) {
        this.meters = meters;
        // Prometheus sees no increase in a series that first appears at 1, so each begins at 0.
        Stream.of(implementations)
                .flatMap(activities ->
                        POJOActivityImplMetadata.newInstance(activities.getClass()).getActivityMethods().stream())
                .map(method -> method.getActivityTypeName())
                .forEach(type -> {
                    retries(type);
                    if (type.startsWith(COMPENSATION)) {
                        compensations(type);
                    }
                });
    }

    void begin(String type, int attempt) {
        if (attempt > 1) {
            retries(type).increment();
        } else if (type.startsWith(COMPENSATION)) {
            compensations(type).increment();
        }
    }

    private Counter retries(String type) {
        return Counter.builder("pawl.activity.retries")
                .description("Attempts at an activity after its first")
                .tag("activity", type)
                .register(meters);
    }

    private Counter compensations(String type) {
        return Counter.builder("pawl.compensations")
                .description("Compensations begun")
                .tag("activity", type)
                .register(meters);
    }
}
