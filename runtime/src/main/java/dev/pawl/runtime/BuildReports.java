package dev.pawl.runtime;

import static java.util.Objects.requireNonNull;

import dev.pawl.domain.WireNames;
import dev.pawl.domain.build.Build;
import dev.pawl.domain.build.BuildError;
import dev.pawl.domain.build.BuildStatus;
import dev.pawl.domain.build.ErrorCode;
import dev.pawl.domain.build.Step;
import dev.pawl.store.database.CommitListener;
import dev.pawl.store.sandbox.SandboxRecord;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Timer;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Logs and counts what the store commits. */
final class BuildReports implements CommitListener {
    private static final Logger LOG = LoggerFactory.getLogger(BuildReports.class);

    private final MeterRegistry meters;
    private final Traces traces;

    BuildReports(MeterRegistry meters, Traces traces) {
        this.meters = meters;
        this.traces = traces;
        // Prometheus sees no increase in a series that first appears at 1, so each begins at 0.
        Stream.of(BuildStatus.values()).filter(BuildStatus::hasEnded).forEach(this::builds);
        Stream.of(ErrorCode.values()).forEach(this::errors);
        Stream.of(SandboxRecord.Role.values()).forEach(this::sandboxSeconds);
        for (Step.Status status : List.of(Step.Status.DONE, Step.Status.FAILED)) {
            rollbacks(status);
            Stream.of(Step.Name.values()).forEach(name -> steps(name, status));
        }
    }

    @Override
    public @Nullable String traceOfNewBuild() {
        return traces.handOver("store build");
    }

    @Override
    public void stepEnded(int version, Step step) {
        String name = WireNames.name(step.name());
        try (LogFields fields = LogFields.of(Map.of(LogFields.VERSION, version, LogFields.STEP, name))) {
            LOG.info(
                    "Step {} {} in {} ms, attempt {}",
                    name,
                    WireNames.name(step.status()),
                    step.durationMs(),
                    step.attempts());
        }
        if (step.name() == Step.Name.PAUSE) {
            count(step);
        }
    }

    /** Steps are counted here and not as they end, since a retry can end one a second time. */
    @Override
    public void buildEnded(Build build) {
        long millis = Duration.between(build.createdAt(), requireNonNull(build.endedAt()))
                .toMillis();
        record(builds(build.status()), millis);
        build.steps().stream().filter(step -> !step.isOpen()).forEach(this::count);
        BuildError error = build.error();
        if (error != null) {
            errors(error.code()).increment();
        }
        try (LogFields fields = LogFields.of(Map.of(LogFields.VERSION, build.version()))) {
            LOG.info(
                    "Build {} in {} ms{}",
                    WireNames.name(build.status()),
                    millis,
                    error == null ? "" : ": " + error.code());
        }
    }

    @Override
    public void sandboxRan(SandboxRecord.Role role, Duration time) {
        sandboxSeconds(role).increment(time.toMillis() / 1000.0);
    }

    private void count(Step step) {
        record(steps(step.name(), step.status()), requireNonNull(step.durationMs()));
        if (step.name() == Step.Name.ROLLBACK) {
            rollbacks(step.status()).increment();
        }
    }

    /** Two machines' clocks can make a duration negative, and a timer would not count that. */
    private static void record(Timer timer, long millis) {
        timer.record(Duration.ofMillis(Math.max(0, millis)));
    }

    private Timer builds(BuildStatus status) {
        return Timers.histogram("pawl.build", "Builds by verdict, timed from their request")
                .tag("status", WireNames.name(status))
                .register(meters);
    }

    private Timer steps(Step.Name name, Step.Status status) {
        return Timers.histogram("pawl.step", "The steps of builds, timed over all their attempts")
                .tags("step", WireNames.name(name), "status", WireNames.name(status))
                .register(meters);
    }

    private Counter errors(ErrorCode code) {
        return Counter.builder("pawl.build.errors")
                .description("Builds that ended with an error")
                .tags("code", code.name(), "blame", WireNames.name(code.blame()))
                .register(meters);
    }

    private Counter rollbacks(Step.Status status) {
        return Counter.builder("pawl.rollbacks")
                .description("Returns of a sandbox to its live version")
                .tag("status", WireNames.name(status))
                .register(meters);
    }

    private Counter sandboxSeconds(SandboxRecord.Role role) {
        return Counter.builder("pawl.sandbox.seconds")
                .description("Time for which sandboxes were awake")
                .tag("role", WireNames.name(role))
                .register(meters);
    }
}
