package dev.pawl.bench;

import dev.pawl.bench.report.Sample;
import java.util.LinkedHashMap;
import java.util.Map;

/** Runs from when it is made. */
public final class Stopwatch {
    private long started = System.nanoTime();
    private final Map<String, Double> steps = new LinkedHashMap<>();
    private long lastLap = started;

    /** Ends a step, which began when the last one ended. */
    void lap(String step) {
        long now = System.nanoTime();
        steps.put(step, (now - lastLap) / 1e6);
        lastLap = now;
    }

    /** Runs work that no step and no total includes. */
    void leaveOut(Runnable work) {
        long began = System.nanoTime();
        work.run();
        long took = System.nanoTime() - began;
        started += took;
        lastLap += took;
    }

    public Sample stop() {
        return new Sample((System.nanoTime() - started) / 1e6, steps);
    }
}
