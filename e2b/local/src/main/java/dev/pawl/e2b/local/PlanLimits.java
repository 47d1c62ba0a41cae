package dev.pawl.e2b.local;

import java.time.Duration;

/**
 * What an E2B plan allows.
 *
 * @param maxLifetime how long a sandbox may run without a pause
 */
public record PlanLimits(int concurrentSandboxes, int createsPerSecond, Duration maxLifetime) {
    public static final PlanLimits HOBBY = new PlanLimits(20, 1, Duration.ofHours(1));
    public static final PlanLimits PRO = new PlanLimits(100, 5, Duration.ofHours(24));
    /** Pro, without its limit on the rate of creates. */
    public static final PlanLimits DEFAULT = PRO.withCreatesPerSecond(Integer.MAX_VALUE);

    public PlanLimits {
        if (concurrentSandboxes < 0 || createsPerSecond < 0 || maxLifetime.toSeconds() < 1) {
            throw new IllegalArgumentException("Limits cannot be negative, and the lifetime is at least a second");
        }
    }

    public PlanLimits withConcurrentSandboxes(int count) {
        return new PlanLimits(count, createsPerSecond, maxLifetime);
    }

    public PlanLimits withCreatesPerSecond(int count) {
        return new PlanLimits(concurrentSandboxes, count, maxLifetime);
    }

    public PlanLimits withMaxLifetime(Duration lifetime) {
        return new PlanLimits(concurrentSandboxes, createsPerSecond, lifetime);
    }
}
