package dev.pawl.bench.report;

import java.util.stream.DoubleStream;

/** The median and the ends of some values. */
record Spread(double median, double min, double max, int count) {
    static Spread of(DoubleStream values) {
        double[] sorted = values.sorted().toArray();
        int count = sorted.length;
        return new Spread((sorted[(count - 1) / 2] + sorted[count / 2]) / 2, sorted[0], sorted[count - 1], count);
    }
}
