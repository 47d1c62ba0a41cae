package dev.pawl.dev.upgrade;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pawl.dev.chaos.Cluster;
import dev.pawl.dev.chaos.Node;
import dev.pawl.dev.e2e.App;
import dev.pawl.dev.e2e.Stack;
import dev.pawl.e2b.client.Command;
import dev.pawl.e2b.client.CommandResult;
import dev.pawl.e2b.client.E2bClient;
import dev.pawl.e2b.client.E2bConfig;
import dev.pawl.e2b.local.LocalE2b;
import dev.pawl.e2b.local.LocalE2bConfig;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.PrimitiveIterator;
import java.util.Random;
import java.util.Set;
import java.util.stream.Stream;
import org.springframework.util.FileSystemUtils;

/** What outlives an upgrade: a database, Temporal and E2B. Any version's worker and API run on them, as processes. */
public final class Deployment implements AutoCloseable {
    static final String API_KEY = "api-key-for-tests-only";
    public static final String OPERATOR_KEY = "operator-key-for-tests-only";
    private static final String ENCRYPTION_KEY =
            Base64.getEncoder().encodeToString("an encryption key for tests only".getBytes(UTF_8));

    public record Api(Node node, Caller caller) {}

    public final Sql database;
    final LocalE2b e2b;
    final E2bClient e2bClient;

    private final Path folder;
    private final Node temporal;
    private final Path sandboxes = Files.createTempDirectory("pawl-sandboxes");
    private final Map<String, String> environment = new HashMap<>();
    private final List<Node> nodes = new ArrayList<>();
    private final PrimitiveIterator.OfInt freePorts =
            new Random().ints(20_000, 32_000).distinct().filter(Cluster::isFree).iterator();

    /** The database is empty. The logs stay in target/NAME. */
    public Deployment(String name, Engine engine) throws IOException {
        folder = Path.of("target", name);
        FileSystemUtils.deleteRecursively(folder);
        Files.createDirectories(folder);
        database = engine.newDatabase(folder);
        int temporalPort = freePorts.nextInt();
        temporal = startTemporal(temporalPort);
        e2b = LocalE2b.start(
                LocalE2bConfig.in(sandboxes).withTemplates(Set.of("pawl")).withToolFolders(Cluster.toolFolders()));
        environment.put("TEMPORAL_ADDRESS", "127.0.0.1:" + temporalPort);
        environment.put("E2B_API_KEY", e2b.apiKey());
        environment.put("E2B_API_URL", e2b.url());
        environment.put("E2B_SANDBOX_URL", e2b.url());
        environment.put("E2B_PROXY_URL", e2b.url());
        environment.put("E2B_DOMAIN", e2b.domain());
        environment.put("PAWL_DATABASE_URL", database.url());
        environment.put("PAWL_ENCRYPTION_KEY", ENCRYPTION_KEY);
        environment.put("PAWL_API_KEY", API_KEY);
        environment.put("PAWL_ADMIN_KEY", OPERATOR_KEY);
        environment.put("PAWL_MANAGEMENT_PORT", "0");
        environment.put("PAWL_BROWSER_ARGS", Stack.LOCAL_NAMES_ONLY);
        environment.put("PAWL_WEBHOOKS_ALLOWED_NETWORKS", "127.0.0.1/32");
        // A preview's URL is then the same on every node.
        environment.put("PAWL_GATEWAY_PUBLIC_PORT", "80");
        // Cleanup would eat a fixture as it ages, and hide a sandbox that leaked.
        environment.put("PAWL_CLEANUP_EVERY", "36500d");
        e2bClient = new E2bClient(E2bConfig.fromEnvironment(environment));
        temporal.awaitReady();
    }

    /** Returns before it is ready. */
    public Node startWorker(Code code) {
        return startWorker(code, Map.of());
    }

    /** @param launcher a command that runs the JVM's */
    public Node startWorker(Code code, Map<String, String> variables, String... launcher) {
        return startJava(code, code.workerClass(), variables, launcher);
    }

    /** It keeps all in memory. */
    public void wipeTemporal() {
        temporal.kill();
        temporal.start();
        temporal.awaitReady();
    }

    /** Returns before it is ready. */
    public Api startApi(Code code, Map<String, String> variables, String... launcher) {
        int port = freePorts.nextInt();
        int gatewayPort = freePorts.nextInt();
        Map<String, String> all = new HashMap<>(variables);
        all.put("SERVER_PORT", String.valueOf(port));
        all.put("PAWL_GATEWAY_PORT", String.valueOf(gatewayPort));
        return new Api(startJava(code, code.apiClass(), all, launcher), new Caller(port, gatewayPort, API_KEY));
    }

    public void triggerCleanup() throws IOException {
        String address = "--address=" + environment.get("TEMPORAL_ADDRESS");
        Programs.run(
                folder,
                "env",
                "--ignore-environment",
                "PATH=" + System.getenv("PATH"),
                "temporal",
                "schedule",
                "trigger",
                "--disable-config-file",
                address,
                "--schedule-id=pawl-cleanup");
    }

    /** Gives the output of a script that runs behind Pawl's back. */
    String inSandbox(String sandboxId, String script) {
        CommandResult result = e2bClient
                .connect(sandboxId, App.PATIENCE)
                .sandbox()
                .commands()
                .run(Command.shell(script), App.PATIENCE);
        assertThat(result.succeeded()).as(result::stderr).isTrue();
        return result.stdout();
    }

    private Node startTemporal(int port) {
        List<String> command = List.of(
                "temporal",
                "server",
                "start-dev",
                "--headless",
                "--disable-config-file",
                "--ip=127.0.0.1",
                "--port=" + port,
                "--dynamic-config-value=history.transferProcessorMaxPollRPS=1000",
                "--dynamic-config-value=frontend.enableServerVersionCheck=false");
        return start(new Node("temporal", folder, "Metrics:", command, Map.of()));
    }

    private Node startJava(Code code, String mainClass, Map<String, String> variables, String... launcher) {
        String simpleName = mainClass.substring(mainClass.lastIndexOf('.') + 1);
        List<String> command = List.of(
                ProcessHandle.current().info().command().orElseThrow(),
                "-XX:TieredStopAtLevel=1",
                "-XX:+UseSerialGC",
                "-Xms128m",
                "-Xmx256m",
                "-cp",
                code.classpath(),
                mainClass);
        Map<String, String> all = new HashMap<>(environment);
        all.putAll(variables);
        String name = nodes.size() + "-" + code.name() + "-" + simpleName;
        return start(new Node(
                name,
                folder,
                "Started " + simpleName,
                Stream.concat(Stream.of(launcher), command.stream()).toList(),
                all));
    }

    private Node start(Node node) {
        nodes.add(node);
        node.start();
        return node;
    }

    @Override
    public void close() {
        nodes.reversed().forEach(Node::kill);
        e2bClient.close();
        e2b.close();
        FileSystemUtils.deleteRecursively(sandboxes.toFile());
    }
}
