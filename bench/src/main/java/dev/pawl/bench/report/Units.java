package dev.pawl.bench.report;

import java.util.Locale;

/** Figures as text. One that was not measured is empty. */
final class Units {
    private Units() {}

    static String time(double millis) {
        double size = Math.abs(millis);
        return size >= 1000 ? format("%.2f s", millis / 1000) : format(size >= 10 ? "%.0f ms" : "%.2f ms", millis);
    }

    static String times(double ratio) {
        return format("%.2fx", ratio);
    }

    static String format(String pattern, double value) {
        return Double.isNaN(value) ? "" : String.format(Locale.ROOT, pattern, value);
    }
}
