package dev.pawl.dev;

import dev.pawl.e2b.client.E2bConfig;
import dev.pawl.e2b.local.LocalE2b;
import dev.pawl.e2b.local.LocalE2bConfig;
import dev.pawl.runtime.ManagementServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.core.NestedExceptionUtils;

/**
 * Temporal, local sandboxes, the worker and the API, on loopback. A stack started in the home of an earlier one has
 * its projects, keys and, where they are free, ports.
 */
public final class DevStack implements AutoCloseable {
    private static final String TEMPLATE = "pawl";
    private static final String SANDBOX_DOMAIN = "sandbox.test";
    private static final Duration START_LIMIT = Duration.ofMinutes(5);
    private static final Duration STOP_LIMIT = Duration.ofMinutes(1);

    private final Parts parts;
    private final DevInfo info;
    private final Ports ports;
    private final boolean previewsMoved;
    private final TemporalServer temporal;
    private final @Nullable LocalE2b localE2b;
    private final ConfigurableApplicationContext context;

    /** Returns once the API takes requests. The caller closes the stack; a failed start leaves nothing running. */
    public static DevStack start(DevOptions options) {
        return start(options, START_LIMIT);
    }

    static DevStack start(DevOptions options, Duration limit) {
        var parts = new Parts(STOP_LIMIT);
        try {
            return TimeLimit.call("Starting", limit, () -> new DevStack(options, parts));
        } catch (CompletionException e) {
            // Read first, since stopping adds lines of its own to the log.
            StartException failure = explain(e, options.home());
            parts.stop();
            throw failure;
        }
    }

    private DevStack(DevOptions options, Parts parts) throws IOException {
        this.parts = parts;
        E2bConfig cloud = options.cloud() ? cloudConfig(options) : null;
        Home home = parts.add("The home folder", Home.open(options.home()));
        Keys keys = home.keys();
        Ports last = home.lastPorts();
        ports = Ports.choose(options.port(), last);
        previewsMoved = last.gateway() != 0 && last.gateway() != ports.gateway();
        info = new DevInfo(
                ProcessHandle.current().pid(),
                Ports.url(ports.api()),
                options.properties().getOrDefault("pawl.api-key", keys.apiKey()),
                Ports.LOOPBACK + ":" + ports.temporal(),
                Ports.url(ports.temporalUi()),
                cloud != null ? cloud.apiUrl().toString().replaceFirst("/$", "") : Ports.url(ports.e2b()),
                cloud != null ? cloud.apiKey() : keys.e2bApiKey());

        // The three start side by side. Spring waits for the other two before it makes its first bean.
        temporal = parts.add("Temporal", TemporalServer.launch(home, ports, options.visibleEnvironment()));
        var loggingReady = new CompletableFuture<Boolean>();
        CompletableFuture<Optional<LocalE2b>> sandboxes = loggingReady.thenApplyAsync(
                ready -> ready && !options.cloud() ? Optional.of(startLocalE2b(options, home)) : Optional.empty());
        parts.add("Local sandboxes", () -> {
            loggingReady.complete(false);
            sandboxes.exceptionally(failure -> Optional.empty()).join().ifPresent(LocalE2b::close);
        });
        context = parts.add(
                "The API and the worker",
                Application.run(
                        properties(options, home, keys),
                        options.visibleEnvironment(),
                        () -> loggingReady.complete(true),
                        () -> {
                            sandboxes.join();
                            temporal.awaitReady();
                        }));
        localE2b = sandboxes.join().orElse(null);
        home.announce(info, ports);
    }

    public DevInfo info() {
        return info;
    }

    /** Previews are served here, each under its own host name. */
    public int gatewayPort() {
        return ports.gateway();
    }

    /** Health and metrics are served here. */
    public String managementUrl() {
        return Ports.url(context.getBean(ManagementServer.class).port());
    }

    public ConfigurableApplicationContext context() {
        return context;
    }

    public LocalE2b localE2b() {
        if (localE2b == null) {
            throw new IllegalStateException("This stack's sandboxes are not local");
        }
        return localE2b;
    }

    /** Whether the gateway's port of the last run was taken, which changes every preview URL. */
    boolean previewsMoved() {
        return previewsMoved;
    }

    /** Waits for Temporal's server to end, by {@link #close} or by itself. */
    void awaitTemporalExit() {
        temporal.onExit().join();
    }

    /** Closes it, and returns a line for each part that did not stop cleanly. */
    List<String> stop() {
        return parts.stop();
    }

    @Override
    public void close() {
        stop();
    }

    private static E2bConfig cloudConfig(DevOptions options) {
        try {
            return E2bConfig.fromEnvironment(options.environment());
        } catch (IllegalArgumentException e) {
            throw new StartException("Cannot use --e2b: " + e.getMessage() + ".", e);
        }
    }

    private LocalE2b startLocalE2b(DevOptions options, Home home) {
        try {
            return LocalE2b.start(options.localE2b()
                    .apply(LocalE2bConfig.in(home.sandboxes())
                            .withPort(ports.e2b())
                            .withApiKey(info.e2bApiKey())
                            .withDomain(SANDBOX_DOMAIN)
                            .withTemplates(Set.of(TEMPLATE, "base"))
                            .withToolFolders(toolFolders(options))));
        } catch (IllegalStateException e) {
            throw new StartException(String.valueOf(e.getMessage()), e);
        }
    }

    private static List<Path> toolFolders(DevOptions options) {
        return Stream.of(options.environment()
                        .getOrDefault("PAWL_SANDBOX_TOOLS", "")
                        .split(":"))
                .filter(folder -> !folder.isEmpty())
                .map(Path::of)
                .filter(Files::isDirectory)
                .toList();
    }

    private Map<String, String> properties(DevOptions options, Home home, Keys keys) throws IOException {
        Map<String, String> properties = new HashMap<>();
        properties.put("pawl.database.url", "jdbc:sqlite:" + home.data("pawl.db"));
        properties.put("pawl.encryption-key", keys.encryptionKey());
        properties.put("pawl.api-key", info.apiKey());
        properties.put("pawl.restore", "always");
        properties.put("pawl.admin-key", keys.apiKey());
        properties.put("pawl.temporal-ui-url", info.temporalUiUrl());
        properties.put("server.address", Ports.LOOPBACK);
        properties.put("server.port", Integer.toString(ports.api()));
        properties.put("pawl.gateway.address", Ports.LOOPBACK);
        properties.put("pawl.gateway.port", Integer.toString(ports.gateway()));
        properties.put("logging.file.name", home.log("pawl").toString());
        properties.put("TEMPORAL_ADDRESS", info.temporalAddress());
        properties.put("TEMPORAL_NAMESPACE", home.namespace());
        if (!options.cloud()) {
            properties.put("E2B_API_KEY", info.e2bApiKey());
            properties.put("E2B_API_URL", info.e2bApiUrl());
            properties.put("E2B_SANDBOX_URL", info.e2bApiUrl());
            properties.put("E2B_PROXY_URL", info.e2bApiUrl());
            properties.put("E2B_DOMAIN", SANDBOX_DOMAIN);
            properties.put("E2B_TEMPLATE", TEMPLATE);
        }
        properties.putAll(options.properties());
        return properties;
    }

    private static StartException explain(CompletionException failure, Path home) {
        if (failure.getCause() instanceof StartException explained) {
            return explained;
        }
        String cause = "Pawl did not start: " + NestedExceptionUtils.getMostSpecificCause(failure);
        return new StartException(Failures.withLog(cause, Home.log(home, "pawl")), failure);
    }
}
