package dev.pawl.runtime;

import dev.pawl.store.upkeep.HealthQueries;
import io.temporal.api.workflowservice.v1.DescribeNamespaceRequest;
import io.temporal.client.WorkflowClient;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import org.springframework.boot.context.event.ApplicationReadyEvent;
import org.springframework.context.ApplicationEvent;
import org.springframework.context.ApplicationListener;
import org.springframework.context.event.ContextClosedEvent;

/** Whether this process should be given work. E2B has no say: its outages hit every node alike, and steps retry. */
public final class Health implements ApplicationListener<ApplicationEvent>, AutoCloseable {
    private static final Duration PROBE_EVERY = Duration.ofSeconds(3);

    public enum Status {
        OK,
        /** In service, but builds wait for Temporal. */
        DEGRADED,
        /** Starting, stopping, or cut off from something that it needs. */
        UNAVAILABLE;

        public int httpStatus() {
            return this == UNAVAILABLE ? 503 : 200;
        }
    }

    private final Probe<HealthQueries.Reading> database;
    private final Probe<?> temporal;
    private final MissingSearchKeys searchKeys;
    private final boolean needsTemporal;
    private volatile boolean serving;

    Health(HealthQueries vitals, WorkflowClient client, List<Role> roles) {
        // The API goes on storing builds and serving previews without it.
        needsTemporal = !roles.contains(Role.API);
        database = new Probe<>("database", PROBE_EVERY, vitals::read);
        // Unlike gRPC's health check, this also fails on a wrong key or namespace.
        DescribeNamespaceRequest describe = DescribeNamespaceRequest.newBuilder()
                .setNamespace(client.getOptions().getNamespace())
                .build();
        searchKeys = new MissingSearchKeys(client);
        temporal = new Probe<>("temporal", PROBE_EVERY, () -> {
            var namespace = client.getWorkflowServiceStubs()
                    .blockingStub()
                    .withDeadlineAfter(PROBE_EVERY.toMillis(), TimeUnit.MILLISECONDS)
                    .describeNamespace(describe);
            if (serving) {
                searchKeys.look();
            }
            return namespace;
        });
    }

    /** Never blocks. */
    public Status status() {
        if (!serving || database.answer().isEmpty()) {
            return Status.UNAVAILABLE;
        }
        if (isTemporalUsable()) {
            return Status.OK;
        }
        return needsTemporal ? Status.UNAVAILABLE : Status.DEGRADED;
    }

    Map<String, Boolean> dependencies() {
        return Map.of("database", database.answer().isPresent(), "temporal", isTemporalUsable());
    }

    /** What an operator must do before this process can be ready, if that is known. */
    Optional<String> fix() {
        return searchKeys.fix();
    }

    private boolean isTemporalUsable() {
        return temporal.answer().isPresent() && searchKeys.fix().isEmpty();
    }

    Optional<HealthQueries.Reading> vitals() {
        return database.answer();
    }

    @Override
    public void onApplicationEvent(ApplicationEvent event) {
        if (event instanceof ApplicationReadyEvent || event instanceof ContextClosedEvent) {
            // No sooner, since a worker adds the search attributes as it starts.
            if (event instanceof ApplicationReadyEvent && temporal.answer().isPresent()) {
                searchKeys.look();
            }
            serving = event instanceof ApplicationReadyEvent;
        }
    }

    @Override
    public void close() {
        database.close();
        temporal.close();
    }
}
