package dev.pawl.bench;

import dev.pawl.activities.check.CheckResult;
import dev.pawl.activities.check.Judge;
import dev.pawl.core.sandbox.Observation;
import dev.pawl.e2b.client.Sandbox;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;

/** Pawl's browser check, for timings that do not end in a verdict of Pawl's own. */
final class Check {
    /** Above any epoch of Pawl's, since a sidecar refuses older ones. */
    private static final AtomicLong EPOCH = new AtomicLong(1_000_000_000);

    private Check() {}

    static void pass(Sandbox sandbox, String... changedFiles) {
        Observation seen = Stack.handle(sandbox)
                .sidecar()
                .check(EPOCH.incrementAndGet(), List.of(), List.of(changedFiles), Duration.ofSeconds(90));
        CheckResult verdict = Judge.judge(seen, _ -> List.of());
        if (!verdict.passed()) {
            throw new IllegalStateException("The check failed: " + verdict.error());
        }
    }
}
