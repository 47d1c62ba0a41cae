package dev.pawl.bench;

import java.util.Map;

/** One timing, and the milliseconds of its steps in order. */
record Sample(double millis, Map<String, Double> steps) {
    static Sample of(Runnable work) {
        var watch = new Stopwatch();
        work.run();
        return watch.stop();
    }

    double outsideSteps() {
        return millis - steps.values().stream().mapToDouble(Double::doubleValue).sum();
    }
}
