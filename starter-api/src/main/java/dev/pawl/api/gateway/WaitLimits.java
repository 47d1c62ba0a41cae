package dev.pawl.api.gateway;

import java.time.Duration;

/**
 * How long the gateway waits.
 *
 * @param navigation before a browser gets the waiting page
 * @param request before any other request gets a 503
 * @param afterFailedWake before a visit may wake the project again
 * @param start before the waiting page stops refreshing itself
 * @param visitor before a visitor who reads nothing is dropped
 * @param sandbox the same for a sandbox, which holds uploads during a check
 */
record WaitLimits(
        Duration navigation,
        Duration request,
        Duration afterFailedWake,
        Duration start,
        Duration visitor,
        Duration sandbox) {
    static final WaitLimits DEFAULT = new WaitLimits(
            Duration.ofSeconds(3),
            Duration.ofSeconds(90),
            Duration.ofSeconds(30),
            Duration.ofMinutes(15),
            Duration.ofMinutes(1),
            Duration.ofMinutes(10));
}
