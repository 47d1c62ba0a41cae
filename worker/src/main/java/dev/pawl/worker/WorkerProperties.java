package dev.pawl.worker;

import dev.pawl.activities.ActivitySettings;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;
import org.springframework.boot.convert.DurationUnit;

/** The pawl.* properties of a worker. {@link ActivitySettings} says what each means. */
@ConfigurationProperties("pawl")
record WorkerProperties(
        @DefaultValue("10m") Duration sandboxLease,
        @DefaultValue("75s") Duration requestLimit,
        @DefaultValue("10m") Duration installLimit,
        @DefaultValue("2m") Duration startLimit,
        @DefaultValue("90s") Duration checkLimit,

        @DefaultValue("10s") @DurationUnit(ChronoUnit.SECONDS)
        Duration evictAfter,

        @Nullable Integer tenantSandboxes,
        @DefaultValue("") String browserArgs,
        @DefaultValue("true") boolean layers) {

    ActivitySettings forActivities(String template) {
        return new ActivitySettings(
                template,
                sandboxLease,
                requestLimit,
                installLimit,
                startLimit,
                checkLimit,
                evictAfter,
                tenantSandboxes,
                browserArgs,
                layers);
    }
}
