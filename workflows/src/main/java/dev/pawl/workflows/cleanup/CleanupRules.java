package dev.pawl.workflows.cleanup;

import java.time.Duration;

/**
 * What a cleanup may remove.
 *
 * @param dryRun whether to report what would be done, and do none of it
 * @param maxSandboxes the most sandboxes that one sweep acts on
 * @param maxRows the most rows that one sweep of the database removes
 * @param grace how old a leftover must be, so that work under way can remove its own
 */
public record CleanupRules(
        boolean dryRun,
        int maxSandboxes,
        int maxRows,
        Duration grace,
        Duration keepPaused,
        Duration keepLogs,
        Duration keepScreenshots) {}
