package dev.pawl.activities;

import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * What an operator can tune.
 *
 * @param template the E2B template of projects that name none
 * @param lease how long a sandbox runs after Pawl last renewed it; then E2B pauses it
 * @param requestLimit for one create, resume, pause or kill
 * @param evictAfter how long a project must have been idle before it is paused to make room for another
 * @param tenantSandboxes how many running sandboxes a tenant with no limit of its own may have, or null for the default
 * @param browserArguments more flags for the check's Chromium
 * @param spares whether to make spares, and start from them
 */
public record ActivitySettings(
        String template,
        Duration lease,
        Duration requestLimit,
        Duration installLimit,
        Duration startLimit,
        Duration checkLimit,
        Duration evictAfter,
        @Nullable Integer tenantSandboxes,
        String browserArguments,
        boolean spares) {

    /** The bounds stay inside the workflows' own limits, so that these ones give the error. */
    public ActivitySettings {
        within("sandbox-lease", lease, Duration.ofHours(1));
        within("request-limit", requestLimit, Duration.ofSeconds(100));
        within("install-limit", installLimit, Duration.ofMinutes(30));
        within("start-limit", startLimit, Duration.ofMinutes(10));
        within("check-limit", checkLimit, Duration.ofMinutes(5));
        if (tenantSandboxes != null && tenantSandboxes < 1) {
            throw new IllegalArgumentException("pawl.tenant-sandboxes must be at least 1");
        }
    }

    private static void within(String name, Duration value, Duration longest) {
        if (value.compareTo(Duration.ofSeconds(1)) < 0 || value.compareTo(longest) > 0) {
            throw new IllegalArgumentException("pawl." + name + " must be from 1s to " + longest.toSeconds() + "s");
        }
    }
}
