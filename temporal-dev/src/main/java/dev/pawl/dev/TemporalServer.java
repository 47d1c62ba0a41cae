package dev.pawl.dev;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.Closeable;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;
import org.springframework.core.io.ClassPathResource;

/** Temporal's dev server with its UI, run from the {@code temporal} on PATH. It never outlives this JVM. */
final class TemporalServer implements Closeable {
    private static final Duration START_LIMIT = Duration.ofSeconds(60);
    private static final Duration POLL = Duration.ofMillis(25);
    private static final int CONNECT_MILLIS = 1000;

    private final Process tether;
    private final Ports ports;
    private final Path log;

    private TemporalServer(Process tether, Ports ports, Path log) {
        this.tether = tether;
        this.ports = ports;
        this.log = log;
    }

    /** Returns at once; see {@link #awaitReady}. */
    static TemporalServer launch(Home home, Ports ports, Map<String, String> environment) throws IOException {
        String script = new ClassPathResource("tether.sh", TemporalServer.class).getContentAsString(UTF_8);
        List<String> command = new ArrayList<>(List.of("bash", "-c", script, "tether"));
        command.addAll(List.of(
                "temporal",
                "server",
                "start-dev",
                "--disable-config-file",
                "--ip=" + Ports.LOOPBACK,
                "--port=" + ports.temporal(),
                "--namespace=" + home.namespace(),
                "--ui-port=" + ports.temporalUi(),
                // Relative, because the server reads the name as part of a URL.
                "--db-filename=temporal.db",
                // What was committed survives a kill of the server, which is how it is stopped.
                "--sqlite-pragma=journal_mode=WAL",
                "--sqlite-pragma=synchronous=NORMAL",
                "--dynamic-config-value=system.enableActivityEagerExecution=true",
                // The server has one shard, which by default looks for new tasks only 20 times a second.
                "--dynamic-config-value=history.transferProcessorMaxPollRPS=1000",
                "--dynamic-config-value=matching.numTaskqueueReadPartitions=1",
                "--dynamic-config-value=matching.numTaskqueueWritePartitions=1",
                "--dynamic-config-value=frontend.enableServerVersionCheck=false"));
        Path log = home.log("temporal");
        var builder = new ProcessBuilder(command)
                .directory(home.data(".").toFile())
                .redirectErrorStream(true)
                .redirectOutput(log.toFile());
        builder.environment().clear();
        builder.environment().putAll(environment);
        return new TemporalServer(builder.start(), ports, log);
    }

    void awaitReady() {
        Instant deadline = Instant.now().plus(START_LIMIT);
        while (!(listens(ports.temporal()) && listens(ports.temporalUi()))) {
            if (!tether.isAlive()) {
                throw new StartException(Failures.withLog("Temporal's dev server ended as it started.", log));
            }
            if (Instant.now().isAfter(deadline)) {
                throw new StartException(Failures.withLog(
                        "Temporal's dev server did not start within " + START_LIMIT.toSeconds() + " s.", log));
            }
            LockSupport.parkNanos(POLL.toNanos());
        }
    }

    CompletableFuture<?> onExit() {
        return tether.onExit();
    }

    private static boolean listens(int port) {
        try (var socket = new Socket()) {
            socket.connect(new InetSocketAddress(InetAddress.ofLiteral(Ports.LOOPBACK), port), CONNECT_MILLIS);
            return true;
        } catch (IOException notYet) {
            return false;
        }
    }

    @Override
    public void close() throws IOException {
        tether.getOutputStream().close();
        tether.onExit().join();
    }
}
