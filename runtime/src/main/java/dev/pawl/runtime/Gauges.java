package dev.pawl.runtime;

import dev.pawl.domain.WireNames;
import dev.pawl.store.sandbox.SandboxRecord;
import dev.pawl.store.upkeep.HealthQueries;
import dev.pawl.workflows.cleanup.Sweep;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.binder.MeterBinder;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;

/** The state of the whole deployment. Every process reports it, so that an API tells of workers that are all dead. */
final class Gauges implements MeterBinder {
    private final Health health;
    private final List<Role> roles;
    private final Instant started = Instant.now();

    Gauges(Health health, List<Role> roles) {
        this.roles = roles;
        this.health = health;
    }

    @Override
    public void bindTo(MeterRegistry meters) {
        for (Role role : roles) {
            Gauge.builder("pawl.process", () -> 1)
                    .description("What this process does")
                    .tag("role", WireNames.name(role))
                    .register(meters);
        }
        for (String name : health.dependencies().keySet()) {
            Gauge.builder("pawl.dependency.up", () -> health.dependencies().getOrDefault(name, false) ? 1 : 0)
                    .description("Whether this process reaches the dependency")
                    .tag("dependency", name)
                    .register(meters);
        }
        backlog(meters, "queued", HealthQueries.Reading::queued);
        backlog(meters, "running", HealthQueries.Reading::running);
        for (SandboxRecord.Role role : SandboxRecord.Role.values()) {
            for (SandboxRecord.State state : EnumSet.complementOf(EnumSet.of(SandboxRecord.State.PAUSED))) {
                HealthQueries.Kind kind = new HealthQueries.Kind(role, state);
                gauge(
                                "pawl.sandboxes",
                                "Sandboxes that are not paused",
                                now -> now.sandboxes().getOrDefault(kind, 0))
                        .tags("role", WireNames.name(role), "state", WireNames.name(state))
                        .register(meters);
            }
        }
        gauge(
                        "pawl.sandboxes.waiting",
                        "Sandboxes that wait for room in the E2B plan or their tenant's limit",
                        HealthQueries.Reading::waitingForRoom)
                .register(meters);
        gauge("pawl.disk.full", "Whether the database's disk is full", now -> now.diskFull() ? 1 : 0)
                .register(meters);
        gauge("pawl.cleanup.age.seconds", "Time since every sweep of cleanup last succeeded", this::cleanupAge)
                .register(meters);
    }

    private void backlog(
            MeterRegistry meters, String status, Function<HealthQueries.Reading, HealthQueries.Backlog> backlog) {
        gauge(
                        "pawl.open.builds",
                        "Builds with no verdict yet",
                        now -> backlog.apply(now).count())
                .tag("status", status)
                .register(meters);
        gauge(
                        "pawl.oldest.build.seconds",
                        "Age of the oldest open build",
                        now -> backlog.apply(now).oldest().toSeconds())
                .tag("status", status)
                .register(meters);
    }

    /** A sweep that has never succeeded counts from this process's start. */
    private long cleanupAge(HealthQueries.Reading now) {
        Instant oldest = Stream.of(Sweep.values())
                .map(sweep -> now.sweeps().getOrDefault(sweep.name(), started))
                .min(Comparator.naturalOrder())
                .orElse(started);
        return Duration.between(oldest, Instant.now()).toSeconds();
    }

    /** Not a number while the database is down, so that no old value passes for a new one. */
    private Gauge.Builder<?> gauge(String name, String description, Function<HealthQueries.Reading, Number> value) {
        return Gauge.builder(name, () -> health.vitals().map(value).orElse(Double.NaN))
                .description(description);
    }
}
