package dev.pawl.bench;

import dev.pawl.activities.check.Judge;
import dev.pawl.core.sandbox.CheckRequest;
import dev.pawl.core.sandbox.Observation;
import dev.pawl.e2b.client.Sandbox;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;

/** Pawl's browser check, for timings that do not end in a verdict of Pawl's own. */
final class Check {
    /** Above any epoch of Pawl's, since a sidecar refuses older ones. */
    private static final AtomicLong EPOCH = new AtomicLong(1_000_000_000);

    private static final Duration LIMIT = Duration.ofSeconds(90);

    private Check() {}

    static void pass(Sandbox sandbox, String... changedFiles) {
        Observation seen = Stack.handle(sandbox)
                .sidecar()
                .check(new CheckRequest(
                        EPOCH.incrementAndGet(),
                        List.of(),
                        List.of(changedFiles),
                        List.of(),
                        0,
                        null,
                        null,
                        LIMIT.toMillis()));
        Judge.whyNotServing(seen).ifPresent(error -> {
            throw new IllegalStateException("The check failed: " + error);
        });
        if (seen.pages().getFirst().ending() != Observation.Ending.RENDERED) {
            throw new IllegalStateException(
                    "The page ended " + seen.pages().getFirst().ending());
        }
    }
}
