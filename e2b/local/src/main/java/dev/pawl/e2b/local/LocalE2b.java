package dev.pawl.e2b.local;

import static java.util.Objects.requireNonNull;

import dev.pawl.e2b.local.api.ControlPlane;
import dev.pawl.e2b.local.api.FaultGate;
import dev.pawl.e2b.local.api.SandboxProxy;
import dev.pawl.e2b.local.jail.Disk;
import dev.pawl.e2b.local.jail.Machine;
import io.vertx.core.http.HttpServer;
import io.vertx.core.http.HttpServerOptions;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletionException;
import java.util.regex.Pattern;

/**
 * A server that speaks E2B's protocol over isolated local sandboxes. One loopback port serves the control plane, envd
 * and previews, so {@link #url} is both {@code E2B_API_URL} and {@code E2B_SANDBOX_URL}.
 */
public final class LocalE2b implements AutoCloseable {
    public static final int MAX_HEADER_BYTES = 1 << 16;

    private static final String ADDRESS = "127.0.0.1";
    private static final Pattern TUN = Pattern.compile("\\btun\\b");
    private static final String TUN_FIX = """
            They need to open /dev/net/tun.
            If it is for root alone: sudo chmod 666 /dev/net/tun
            If it is missing: sudo modprobe tun
            In Docker: run the container with --privileged""";
    private static final String NAMESPACES_FIX = """
            They need user namespaces.
            On Ubuntu: sudo sysctl -w kernel.apparmor_restrict_unprivileged_userns=0
            On Debian: sudo sysctl -w kernel.unprivileged_userns_clone=1
            In Docker: run the container with --privileged""";

    private final LocalE2bConfig config;
    private final Host host;
    private final Sandboxes sandboxes;
    private final HttpServer server;
    private boolean closed;

    private LocalE2b(LocalE2bConfig config, Host host) throws IOException {
        this.config = config;
        this.host = host;
        this.sandboxes = new Sandboxes(host, config.templates());
        probe(host);
        FaultGate gate = new FaultGate(host, sandboxes);
        SandboxProxy proxy = new SandboxProxy(config.domain(), sandboxes, gate);
        ControlPlane controlPlane = new ControlPlane(config, host, sandboxes, gate);
        HttpServerOptions options = new HttpServerOptions()
                .setHttp2ClearTextEnabled(false)
                .setHandle100ContinueAutomatically(true)
                .setMaxChunkSize(1 << 16)
                .setMaxInitialLineLength(MAX_HEADER_BYTES)
                .setMaxHeaderSize(MAX_HEADER_BYTES);
        this.server = host.vertx().createHttpServer(options).requestHandler(request -> {
            if (!proxy.handle(request)) {
                controlPlane.handle(request);
            }
        });
        try {
            Host.await(server.listen(config.port(), ADDRESS));
        } catch (CompletionException e) {
            throw new IllegalStateException(
                    "Local sandboxes cannot listen on port " + config.port() + ": " + e.getMessage(), e);
        }
    }

    /**
     * Returns once it takes requests. The caller closes it.
     *
     * @throws IllegalStateException if this machine cannot isolate sandboxes, or the folder or port is taken; the
     *     message names the fix
     */
    public static LocalE2b start(LocalE2bConfig config) {
        try {
            Host host = Host.open(config);
            try {
                return new LocalE2b(config, host);
            } catch (IOException | RuntimeException e) {
                host.close();
                throw e;
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static void probe(Host host) throws IOException {
        Path folder = Files.createDirectories(host.sandboxes().resolve("probe"));
        try {
            Machine machine =
                    Machine.boot(host.vertx(), host.jail(), folder, new Disk(folder.resolve("disk"), null), true);
            try {
                machine.addEnvironment(Map.of());
            } finally {
                machine.stop();
            }
        } catch (IOException e) {
            String cause = String.valueOf(e.getMessage());
            String fix = TUN.matcher(cause).find() ? TUN_FIX : NAMESPACES_FIX;
            throw new IllegalStateException(
                    "This machine cannot isolate sandboxes, so none will run. " + cause + "\n" + fix, e);
        } finally {
            host.state().discard(folder);
        }
    }

    /** Such as {@code http://127.0.0.1:49152}. */
    public String url() {
        return "http://" + ADDRESS + ":" + port();
    }

    public int port() {
        return server.actualPort();
    }

    public String apiKey() {
        return config.apiKey();
    }

    /** To reach a port in a sandbox, connect to {@link #url} with the host {@code <port>-<sandbox id>.<domain>}. */
    public String domain() {
        return config.domain();
    }

    /** Faults, latency, limits and the record of requests. */
    public Script script() {
        return host.script();
    }

    /** Running and paused ones, whatever the script does to the list call. */
    public List<String> sandboxIds() {
        return sandboxes.all().map(sandbox -> sandbox.spec.id()).toList();
    }

    public List<String> snapshotIds() {
        return sandboxes.snapshots().stream().map(Snapshot::reference).toList();
    }

    /** From now on, kills a running sandbox's largest process whenever all together use more, as E2B's kernel does. */
    public void limitMemory(String sandboxId, int mebibytes) {
        requireNonNull(sandboxes.get(sandboxId).runningMachine()).limitMemory(mebibytes);
    }

    /** Keeps a copy of a sandbox's disk as it is now, for {@link Fault#olderDisk}. */
    public void rememberDisk(String sandboxId) {
        try {
            sandboxes.get(sandboxId).rememberDisk();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Ends every sandbox's processes. Paused and auto-pausing sandboxes, and snapshots, are there at the next start. */
    @Override
    public synchronized void close() {
        if (closed) {
            return;
        }
        closed = true;
        try (host) {
            try {
                Host.await(server.close());
            } finally {
                sandboxes.shutDown();
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
