package dev.pawl.bench.report;

import dev.pawl.bench.Stopwatch;
import java.util.Map;

/** One timing, and the milliseconds of its steps in order. */
public record Sample(double millis, Map<String, Double> steps) {
    public static Sample of(Runnable work) {
        var watch = new Stopwatch();
        work.run();
        return watch.stop();
    }

    double outsideSteps() {
        return millis - steps.values().stream().mapToDouble(Double::doubleValue).sum();
    }
}
