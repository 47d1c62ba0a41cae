package dev.pawl.bench;

import com.sun.management.OperatingSystemMXBean;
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
import dev.pawl.store.sandbox.Spare;
import dev.pawl.store.sandbox.Spares;
import io.temporal.client.WorkflowClient;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Collectors;
import okhttp3.HttpUrl;
import org.springframework.util.FileSystemUtils;

/** The whole stack in a temporary home, and what a run does to it between timings. */
final class Stack implements AutoCloseable {
    static final Duration LEASE = Duration.ofHours(1);

    private static final String LOCAL_NAMES_ONLY =
            "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE localhost, EXCLUDE *.localhost, EXCLUDE 127.0.0.1";
    private static final String OPEN = "ExecutionStatus = 'Running' AND WorkflowType != 'WithdrawalRecord'";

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

    /** Spares belong to a tenant, so Pawl knows nothing of a new one's dependencies. */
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

    void awaitSpares() {
        awaitOrders();
        Waits.until(
                "spares to be made",
                POLL,
                () -> spares().all().stream().noneMatch(spare -> spare.state() == Spare.State.MAKING));
    }

    /** A build orders its spares after its verdict, and then its workflow ends. */
    private void awaitOrders() {
        Waits.rest();
        Waits.until(
                "builds to end",
                POLL,
                () -> temporal.listExecutions(OPEN + " AND WorkflowType = 'BuildWorkflow'")
                        .findAny()
                        .isEmpty());
    }

    /** What the spares that wait were made from. */
    Set<String> blueprints() {
        return spares().all().stream()
                .filter(spare -> spare.state() == Spare.State.READY)
                .map(spare -> spare.footprint().key())
                .collect(Collectors.toSet());
    }

    /** Forgets all that the others were made from. One that is being made finds that its sandbox is gone. */
    void keepOnly(Set<String> blueprints) {
        awaitOrders();
        spares().all().stream()
                .filter(spare -> !blueprints.contains(spare.footprint().key()))
                .forEach(spare -> {
                    if (spares().retire(spare) && spare.state().ownsItsSandbox() && spare.access() != null) {
                        e2b.kill(spare.access().sandboxId());
                    }
                });
        awaitSpares();
    }

    /** Local sandboxes share the cores, and one contender's screenshot or type check must not slow the next. */
    void awaitQuiet() {
        var machine = (OperatingSystemMXBean) ManagementFactory.getOperatingSystemMXBean();
        Instant deadline = Instant.now().plusSeconds(20);
        Waits.until("idle processors", POLL, () -> {
            machine.getCpuLoad();
            Waits.rest();
            return machine.getCpuLoad() < 0.25 || Instant.now().isAfter(deadline);
        });
    }

    void dropSpares() {
        keepOnly(Set.of());
    }

    void awaitRemoval(String sandboxId) {
        Waits.until(
                "a sandbox to be removed",
                POLL,
                () -> !dev.localE2b().sandboxIds().contains(sandboxId));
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

    private Spares spares() {
        return bean(Spares.class);
    }
}
