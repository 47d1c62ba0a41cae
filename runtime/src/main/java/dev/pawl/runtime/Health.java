package dev.pawl.runtime;

import dev.pawl.runtime.restore.RestoreWatch;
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
        /** In service, but it stores nothing new until space is added or projects are deleted. */
        DISK_FULL,
        /** Starting, stopping, or cut off from something that it needs. */
        UNAVAILABLE;

        public int httpStatus() {
            return this == UNAVAILABLE ? 503 : 200;
        }
    }

    private final Probe<HealthQueries.Reading> database;
    private final Probe<String> temporal;
    private final MissingSearchKeys searchKeys;
    private final RestoreWatch restore;
    private final boolean needsTemporal;
    private volatile boolean serving;

    Health(HealthQueries vitals, WorkflowClient client, RestoreWatch restore, List<Role> roles) {
        this.restore = restore;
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
            return namespace.getNamespaceInfo().getId();
        });
    }

    /** Never blocks. */
    public Status status() {
        if (!serving || database.answer().isEmpty() || restore.mayBeOutdated()) {
            return Status.UNAVAILABLE;
        }
        boolean hasTemporal = hasTemporal();
        if (needsTemporal && !hasTemporal) {
            return Status.UNAVAILABLE;
        }
        if (diskIsFull()) {
            return Status.DISK_FULL;
        }
        return hasTemporal ? Status.OK : Status.DEGRADED;
    }

    /** What the operator must do, for faults that do not pass by themselves. */
    Optional<String> fix() {
        return restore.fix()
                .or(searchKeys::fix)
                .or(() -> diskIsFull()
                        ? Optional.of("The database's disk is full. Add space, or delete projects.")
                        : Optional.empty());
    }

    private boolean hasTemporal() {
        return temporal.answer().isPresent()
                && restore.fix().isEmpty()
                && searchKeys.fix().isEmpty();
    }

    private boolean diskIsFull() {
        return vitals().filter(HealthQueries.Reading::diskFull).isPresent();
    }

    Map<String, Boolean> dependencies() {
        return Map.of("database", database.answer().isPresent(), "temporal", hasTemporal());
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
