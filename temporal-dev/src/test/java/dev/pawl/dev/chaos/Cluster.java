package dev.pawl.dev.chaos;

import static org.awaitility.Awaitility.await;

import dev.pawl.api.ApiApplication;
import dev.pawl.dev.e2e.Stack;
import dev.pawl.domain.Hashes;
import dev.pawl.e2b.local.LocalE2b;
import dev.pawl.e2b.local.LocalE2bConfig;
import dev.pawl.store.Store;
import dev.pawl.store.ThrowawayPostgres;
import dev.pawl.worker.WorkerApplication;
import dev.pawl.workflows.client.TemporalConnection;
import io.temporal.api.history.v1.HistoryEvent;
import io.temporal.api.workflow.v1.PendingActivityInfo;
import io.temporal.client.WorkflowClient;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.awaitility.core.ConditionFactory;
import org.springframework.util.FileSystemUtils;

/** Two workers, two API nodes and Temporal, each a process, on PostgreSQL and local sandboxes. */
public final class Cluster implements AutoCloseable {
    static final Duration PATIENCE = Duration.ofMinutes(3);

    record Api(Node node, int port, int gatewayPort) {}

    final String apiKey = Hashes.randomToken();
    /** The value of a variable that each project sets, and prints. */
    final String appSecret = Hashes.randomToken();

    final Set<String> sandboxTokens = ConcurrentHashMap.newKeySet();
    final Path folder;
    final LocalE2b e2b;
    final Node temporalServer;
    final List<Node> workers;
    final List<Api> apis;
    final Store store;
    final WorkflowClient temporal;

    private final String databaseUrl = ThrowawayPostgres.newDatabase();
    private final String encryptionKey =
            Base64.getEncoder().encodeToString(Hashes.randomToken().getBytes());
    private final Path sandboxes = Files.createTempDirectory("pawl-sandboxes");
    private final Map<String, String> environment = new HashMap<>();

    /** All nodes start at once, on an empty database and a new namespace. Their logs stay in target/NAME. */
    Cluster(String name) throws IOException {
        folder = Path.of("target", name);
        FileSystemUtils.deleteRecursively(folder);
        Files.createDirectories(folder);
        int[] ports = new Random()
                .ints(20_000, 32_000)
                .distinct()
                .filter(Cluster::isFree)
                .limit(5)
                .toArray();
        temporalServer = temporalServer(ports[0]);
        temporalServer.start();
        e2b = LocalE2b.start(
                LocalE2bConfig.in(sandboxes).withTemplates(Set.of("pawl")).withToolFolders(toolFolders()));
        environment.put("TEMPORAL_ADDRESS", "127.0.0.1:" + ports[0]);
        environment.put("E2B_API_KEY", e2b.apiKey());
        environment.put("E2B_API_URL", e2b.url());
        environment.put("E2B_SANDBOX_URL", e2b.url());
        environment.put("E2B_PROXY_URL", e2b.url());
        environment.put("E2B_DOMAIN", e2b.domain());
        environment.put("PAWL_DATABASE_URL", databaseUrl);
        environment.put("PAWL_ENCRYPTION_KEY", encryptionKey);
        environment.put("PAWL_API_KEY", apiKey);
        environment.put("PAWL_MANAGEMENT_PORT", "0");
        environment.put("PAWL_WEBHOOKS_ALLOWED_NETWORKS", "127.0.0.1/32");
        environment.put("PAWL_BROWSER_ARGS", Stack.LOCAL_NAMES_ONLY);
        // The audit runs it, so that it can tell what cleanup had to remove.
        environment.put("PAWL_CLEANUP_EVERY", "3650d");
        workers = List.of(java("worker1", WorkerApplication.class), java("worker2", WorkerApplication.class));
        apis = List.of(api("api1", ports[1], ports[2]), api("api2", ports[3], ports[4]));
        pawlNodes().forEach(Node::start);
        store = Store.open(databaseUrl, encryptionKey);
        temporal = TemporalConnection.connect(environment::get);
    }

    public static ConditionFactory soon() {
        return await().atMost(PATIENCE)
                .pollInSameThread()
                .pollDelay(Duration.ZERO)
                .pollInterval(Duration.ofMillis(50));
    }

    /** For a read of the store, which may be restarting. */
    static <T> T patiently(Callable<T> read) {
        return soon().ignoreExceptions().until(read, _ -> true);
    }

    void awaitReady() {
        temporalServer.awaitReady();
        pawlNodes().forEach(Node::awaitReady);
    }

    List<String> secrets() {
        String databasePassword = databaseUrl.substring(databaseUrl.lastIndexOf('=') + 1);
        return Stream.concat(
                        Stream.of(appSecret, apiKey, e2b.apiKey(), encryptionKey, databasePassword),
                        sandboxTokens.stream())
                .toList();
    }

    /** The worker that runs a workflow's step: as an activity, or else inside the workflow's task. */
    Optional<Node> workerOf(String workflowId) {
        Optional<String> identity =
                temporal
                        .newUntypedWorkflowStub(workflowId)
                        .describe()
                        .getRawDescription()
                        .getPendingActivitiesList()
                        .stream()
                        .filter(activity ->
                                !activity.getActivityType().getName().startsWith("Watch"))
                        .map(PendingActivityInfo::getLastWorkerIdentity)
                        .findFirst()
                        .or(() -> temporal.fetchHistory(workflowId).getEvents().stream()
                                .filter(HistoryEvent::hasWorkflowTaskStartedEventAttributes)
                                .map(event -> event.getWorkflowTaskStartedEventAttributes()
                                        .getIdentity())
                                .reduce((earlier, later) -> later));
        return workers.stream()
                .filter(worker -> identity.filter(worker::is).isPresent())
                .findFirst();
    }

    /** With the task queue's defaults, as a production service has them. */
    private Node temporalServer(int port) {
        return new Node(
                "temporal",
                folder,
                "Metrics:",
                List.of(
                        "temporal",
                        "server",
                        "start-dev",
                        "--headless",
                        "--disable-config-file",
                        "--ip=127.0.0.1",
                        "--port=" + port,
                        "--db-filename=" + folder + "/temporal.db",
                        "--sqlite-pragma=journal_mode=WAL",
                        "--sqlite-pragma=synchronous=NORMAL",
                        "--dynamic-config-value=history.transferProcessorMaxPollRPS=1000",
                        "--dynamic-config-value=frontend.enableServerVersionCheck=false"),
                Map.of());
    }

    private Api api(String name, int port, int gatewayPort) {
        return new Api(
                java(name, ApiApplication.class, "--server.port=" + port, "--pawl.gateway.port=" + gatewayPort),
                port,
                gatewayPort);
    }

    private Node java(String name, Class<?> main, String... arguments) {
        List<String> command = new ArrayList<>(List.of(
                ProcessHandle.current().info().command().orElseThrow(),
                "-XX:TieredStopAtLevel=1",
                "-XX:+UseSerialGC",
                "-Xms128m",
                "-Xmx256m",
                "-cp",
                System.getProperty("java.class.path"),
                main.getName()));
        command.addAll(List.of(arguments));
        return new Node(name, folder, "Started " + main.getSimpleName(), command, environment);
    }

    private Stream<Node> pawlNodes() {
        return Stream.concat(workers.stream(), apis.stream().map(Api::node));
    }

    /** On some machines the browser is among them. */
    public static List<Path> toolFolders() {
        return Stream.of(System.getenv().getOrDefault("PAWL_SANDBOX_TOOLS", "").split(":"))
                .map(Path::of)
                .filter(folder -> folder.isAbsolute() && Files.isDirectory(folder))
                .toList();
    }

    public static boolean isFree(int port) {
        try (var socket = new ServerSocket(port, 1, InetAddress.getLoopbackAddress())) {
            return socket.isBound();
        } catch (IOException taken) {
            return false;
        }
    }

    @Override
    public void close() {
        pawlNodes().forEach(Node::kill);
        temporal.getWorkflowServiceStubs().shutdownNow();
        temporalServer.kill();
        store.close();
        e2b.close();
        FileSystemUtils.deleteRecursively(sandboxes.toFile());
    }
}
