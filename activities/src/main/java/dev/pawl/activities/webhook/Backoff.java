package dev.pawl.activities.webhook;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** When a failed delivery is tried again: 11 attempts over about three days. */
final class Backoff {
    private static final List<Duration> DELAYS = Stream.of(
                    "5S", "30S", "5M", "30M", "2H", "5H", "10H", "14H", "20H", "24H")
            .map(delay -> Duration.parse("PT" + delay))
            .toList();
    private static final long LONGEST_SECONDS = Duration.ofDays(1).toSeconds();

    private Backoff() {}

    /**
     * Null once the attempts are used up.
     *
     * @param attempts how many have failed, from 1
     * @param retryAfter the receiver's header, which counts if it is in seconds
     */
    static @Nullable Instant retryAt(Instant now, int attempts, @Nullable String retryAfter) {
        if (attempts > DELAYS.size()) {
            return null;
        }
        long asked = retryAfter != null && retryAfter.matches("[0-9]{1,9}") ? Long.parseLong(retryAfter) : 0;
        long millis = 1000 * Math.max(DELAYS.get(attempts - 1).toSeconds(), Math.min(asked, LONGEST_SECONDS));
        // Deliveries that failed together should not come back together.
        return now.plusMillis(millis + ThreadLocalRandom.current().nextLong(millis / 10));
    }
}
