package dev.pawl.bench;

import java.time.Duration;
import java.util.function.BooleanSupplier;

final class Waits {
    static final Duration LIMIT = Duration.ofMinutes(5);

    private Waits() {}

    /** Asks at once, and then after each interval. */
    static void until(String what, Duration interval, BooleanSupplier condition) {
        long deadline = System.nanoTime() + LIMIT.toNanos();
        while (!condition.getAsBoolean()) {
            if (System.nanoTime() - deadline > 0) {
                throw new IllegalStateException("Gave up waiting for " + what);
            }
            sleep(interval);
        }
    }

    /** Lets what follows a verdict, such as its screenshot, end before the next timing. */
    static void rest() {
        sleep(Duration.ofMillis(500));
    }

    static void sleep(Duration time) {
        try {
            Thread.sleep(time.toMillis());
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new IllegalStateException("Interrupted", e);
        }
    }
}
