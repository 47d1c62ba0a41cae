package dev.pawl.bench;

import dev.pawl.core.sandbox.SandboxHandle;
import dev.pawl.dev.DevOptions;
import dev.pawl.dev.DevStack;
import dev.pawl.e2b.client.E2bClient;
import dev.pawl.e2b.client.E2bConfig;
import dev.pawl.e2b.client.NewSandbox;
import dev.pawl.e2b.client.Sandbox;
import dev.pawl.e2b.local.Operation;
import dev.pawl.e2b.local.Script;
import dev.pawl.store.Store;
import io.temporal.client.WorkflowClient;
import io.temporal.client.WorkflowExecutionMetadata;
import io.temporal.client.WorkflowNotFoundException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import okhttp3.HttpUrl;
import org.springframework.util.FileSystemUtils;

/** The whole stack in a temporary home, and what a run does to it between timings. */
final class Stack implements AutoCloseable {
    static final Duration LEASE = Duration.ofHours(1);

    private static final String LOCAL_NAMES_ONLY =
            "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE localhost, EXCLUDE *.localhost, EXCLUDE 127.0.0.1";
    private static final String OPEN = "ExecutionStatus = 'Running'";
    private static final String OPEN_LAYERS = OPEN + " AND WorkflowType = 'LayerWorkflow'";
    private static final Duration POLL = Duration.ofMillis(100);

    private final Path home;
    private final DevStack dev;
    private final E2bClient e2b;
    private final WorkflowClient temporal;

    Stack(Map<String, String> properties) throws IOException {
        home = Files.createTempDirectory("pawl-bench");
        DevOptions options = DevOptions.in(home)
                .withProperty("pawl.browser-args", LOCAL_NAMES_ONLY)
                .withProperty("pawl.tenant-sandboxes", "1000")
                .withProperty("pawl.requests.burst", "10000000")
                .withProperty("pawl.gateway.preview-requests-per-minute", "10000000")
                .withProperty("pawl.gateway.tenant-requests-per-minute", "10000000")
                .withProperty("logging.threshold.console", "off");
        for (Map.Entry<String, String> property : properties.entrySet()) {
            options = options.withProperty(property.getKey(), property.getValue());
        }
        dev = DevStack.start(options);
        HttpUrl url = HttpUrl.get(dev.localE2b().url());
        e2b = new E2bClient(
                new E2bConfig(dev.localE2b().apiKey(), dev.localE2b().domain(), url, url, url));
        temporal = dev.context().getBean(WorkflowClient.class);
    }

    Path home() {
        return home;
    }

    E2bClient e2b() {
        return e2b;
    }

    Sandbox newSandbox() {
        return e2b.create(NewSandbox.of("pawl", LEASE));
    }

    static SandboxHandle handle(Sandbox sandbox) {
        return new SandboxHandle(sandbox, LOCAL_NAMES_ONLY);
    }

    /** Layers belong to a tenant, so Pawl knows nothing of a new one's dependencies. */
    Api newTenant() {
        String key = UUID.randomUUID().toString();
        dev.context().getBean(Store.class).tenants().addKey("bench-" + UUID.randomUUID(), key);
        return new Api(dev.info().apiUrl(), key);
    }

    void use(Network network) {
        Script script = dev.localE2b().script().reset();
        if (network == Network.SIMULATED) {
            Duration roundTrip = Duration.ofMillis(40);
            script.roundTrip(roundTrip)
                    .latency(Operation.CREATE, Duration.ofMillis(450).minus(roundTrip))
                    .latency(Operation.RESUME, Duration.ofSeconds(1).minus(roundTrip));
        }
    }

    void awaitLayers() {
        Waits.rest();
        Waits.until(
                "layers to be made",
                POLL,
                () -> temporal.listExecutions(OPEN_LAYERS).findAny().isEmpty());
    }

    void cancelLayers() {
        Waits.rest();
        Waits.until("layers to be cancelled", POLL, () -> {
            List<WorkflowExecutionMetadata> open =
                    temporal.listExecutions(OPEN_LAYERS).toList();
            open.forEach(layer -> cancel(layer.getExecution().getWorkflowId()));
            return open.isEmpty();
        });
    }

    void awaitRemoval(String sandboxId) {
        Waits.until(
                "a sandbox to be removed",
                POLL,
                () -> !dev.localE2b().sandboxIds().contains(sandboxId));
    }

    /** Frees the disk of layers whose tenants will not build again. A layer in use could not be deleted. */
    void dropLayers() {
        cancelLayers();
        if (dev.localE2b().sandboxIds().isEmpty()) {
            dev.localE2b().snapshotIds().forEach(e2b::deleteSnapshot);
        }
    }

    long storedDataBytes() {
        return bean(Store.class)
                .database()
                .find(
                        long.class,
                        "select coalesce(sum(length(content)), 0) + (select coalesce(sum(length(file)), 0) from data_files) from data_chunks")
                .orElseThrow();
    }

    <T> T bean(Class<T> type) {
        return dev.context().getBean(type);
    }

    long openWorkflows() {
        return temporal.listExecutions(OPEN).count();
    }

    @Override
    public void close() {
        e2b.close();
        dev.close();
        FileSystemUtils.deleteRecursively(home.toFile());
    }

    private void cancel(String workflowId) {
        try {
            temporal.newUntypedWorkflowStub(workflowId).cancel();
        } catch (WorkflowNotFoundException expected) {
            // It ended by itself since it was listed.
        }
    }
}
