package dev.pawl.cli.doctor;

import dev.pawl.e2b.client.E2bException;
import dev.pawl.e2b.client.E2bException.Kind;
import java.time.Duration;
import java.time.Instant;
import java.util.Set;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;

/** Repeats a call that is refused only for the moment. */
final class Patience {
    private static final Duration LIMIT = Duration.ofSeconds(15);
    private static final Duration INTERVAL = Duration.ofMillis(250);

    private Patience() {}

    static <T> T despite(Set<Kind> passing, Supplier<T> call) {
        Instant deadline = Instant.now().plus(LIMIT);
        while (true) {
            try {
                return call.get();
            } catch (E2bException e) {
                Duration wait = e.retryAfter().orElse(Duration.ZERO).plus(INTERVAL);
                if (!passing.contains(e.kind()) || Instant.now().plus(wait).isAfter(deadline)) {
                    throw e;
                }
                LockSupport.parkNanos(wait.toNanos());
            }
        }
    }
}
