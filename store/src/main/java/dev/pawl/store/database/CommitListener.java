package dev.pawl.store.database;

import dev.pawl.domain.build.Build;
import dev.pawl.domain.build.Step;
import dev.pawl.store.sandbox.SandboxRecord;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * Hears of what this process has committed. A change is committed once, however often its activity is retried and
 * however many workers run it, so these are the moments to count. It must not throw, or call the store.
 */
public interface CommitListener {
    /** A W3C traceparent for a build that is being stored, so that the workers can continue its request's trace. */
    default @Nullable String traceOfNewBuild() {
        return null;
    }

    /** A step before the verdict may begin and end again. The pause, which comes after it, ends once. */
    default void stepEnded(int version, Step step) {}

    default void buildEnded(Build build) {}

    /** A sandbox was awake for this much longer. */
    default void sandboxRan(SandboxRecord.Role role, Duration time) {}
}
