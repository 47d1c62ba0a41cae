package dev.pawl.runtime;

import io.micrometer.core.instrument.Timer;
import java.time.Duration;
import java.util.stream.LongStream;

/** Histograms with buckets that span a call of milliseconds and an install of minutes. */
final class Timers {
    private static final Duration[] BUCKETS = LongStream.of(
                    25, 50, 100, 250, 500, 1_000, 2_000, 4_000, 8_000, 15_000, 30_000, 60_000, 120_000, 300_000,
                    900_000)
            .mapToObj(Duration::ofMillis)
            .toArray(Duration[]::new);

    private Timers() {}

    static Timer.Builder histogram(String name, String description) {
        return Timer.builder(name).description(description).serviceLevelObjectives(BUCKETS);
    }
}
