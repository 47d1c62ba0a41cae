package dev.pawl.worker;

import dev.pawl.workflows.cleanup.CleanupRules;
import java.time.Duration;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;

/** The pawl.cleanup.* properties. {@link CleanupRules} says what each means. */
@ConfigurationProperties(value = "pawl.cleanup", ignoreUnknownFields = false)
record CleanupProperties(
        @DefaultValue("10m") Duration every,
        @DefaultValue("false") boolean dryRun,
        @DefaultValue("100") int maxSandboxes,
        @DefaultValue("100000") int maxRows,
        @DefaultValue("5m") Duration grace,
        @DefaultValue("30d") Duration keepPaused,
        @DefaultValue("14d") Duration keepLogs,
        @DefaultValue("30d") Duration keepScreenshots) {

    private static final int HIGHEST_CAP = 1_000_000;

    CleanupProperties {
        checkTime("every", every);
        checkTime("grace", grace);
        checkTime("keep-paused", keepPaused);
        checkTime("keep-logs", keepLogs);
        checkTime("keep-screenshots", keepScreenshots);
        checkCap("max-sandboxes", maxSandboxes);
        checkCap("max-rows", maxRows);
    }

    CleanupRules rules() {
        return new CleanupRules(dryRun, maxSandboxes, maxRows, grace, keepPaused, keepLogs, keepScreenshots);
    }

    /** A number with no unit is read as milliseconds, so a 30 that meant days would remove everything. */
    private static void checkTime(String name, Duration value) {
        if (value.toSeconds() < 1) {
            throw new IllegalArgumentException("pawl.cleanup." + name + " must be 1s or more, with a unit such as 30d");
        }
    }

    private static void checkCap(String name, int value) {
        if (value < 1 || value > HIGHEST_CAP) {
            throw new IllegalArgumentException("pawl.cleanup." + name + " must be from 1 to " + HIGHEST_CAP);
        }
    }
}
