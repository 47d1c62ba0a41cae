package dev.pawl.dev.chaos;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;

/** One process of the cluster. Each start has its own log. */
public final class Node {
    /** Linux kills the nodes when the thread that started them ends, so none outlives this JVM, frozen or not. */
    private static final Executor PARENT = Executors.newSingleThreadExecutor(task -> {
        Thread thread = new Thread(task, "node-parent");
        thread.setDaemon(true);
        return thread;
    });

    private final String name;
    private final Path folder;
    private final String readyLine;
    private final ProcessBuilder builder;
    private int starts;
    private volatile Process process;

    public Node(String name, Path folder, String readyLine, List<String> command, Map<String, String> environment) {
        this.name = name;
        this.folder = folder;
        this.readyLine = readyLine;
        List<String> tethered = new ArrayList<>(List.of("setpriv", "--pdeathsig", "KILL"));
        tethered.addAll(command);
        builder = new ProcessBuilder(tethered).redirectErrorStream(true);
        builder.environment().keySet().retainAll(List.of("PATH", "HOME"));
        builder.environment().putAll(environment);
    }

    /** Returns at once; see {@link #awaitReady}. */
    public void start() {
        starts++;
        builder.redirectOutput(logFile().toFile());
        process = CompletableFuture.supplyAsync(() -> launch(builder), PARENT).join();
    }

    void restart() {
        kill();
        start();
    }

    public void awaitReady() {
        Cluster.soon().until(() -> isReady() || !process.isAlive());
        assertThat(process.isAlive()).as(this::log).isTrue();
    }

    boolean isReady() {
        return process.isAlive() && log().contains(readyLine);
    }

    /** Whether Temporal knows this node by that identity. */
    boolean is(String identity) {
        return identity.startsWith(process.pid() + "@");
    }

    public void kill() {
        if (process != null) {
            process.destroyForcibly().onExit().join();
        }
    }

    void signal(String signal) {
        Process kill = launch(new ProcessBuilder("bash", "-c", "kill -" + signal + " " + process.pid()));
        assertThat(kill.onExit().join().exitValue()).isZero();
    }

    int awaitExit() {
        return process.onExit()
                .orTimeout(Cluster.PATIENCE.toSeconds(), TimeUnit.SECONDS)
                .join()
                .exitValue();
    }

    public long pid() {
        return process.pid();
    }

    public String log() {
        try {
            return new String(Files.readAllBytes(logFile()));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private Path logFile() {
        return folder.resolve(name + "-" + starts + ".log");
    }

    private static Process launch(ProcessBuilder builder) {
        try {
            return builder.start();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public String toString() {
        return name;
    }
}
