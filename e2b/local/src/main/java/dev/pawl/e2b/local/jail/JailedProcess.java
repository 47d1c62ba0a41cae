package dev.pawl.e2b.local.jail;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.pawl.e2b.local.LogTail;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;

/** A program that runs under supervise.sh. A wait that fails stops it, and ends with the last lines of its log. */
record JailedProcess(Process supervisor, Path log) {
    private static final Duration GRACE = Duration.ofSeconds(5);
    private static final Duration STOP_LIMIT = Duration.ofSeconds(20);

    long pid() {
        return supervisor.pid();
    }

    CompletableFuture<?> onExit() {
        return supervisor.onExit();
    }

    /** Waits for the line "ready". */
    void awaitReady(Duration limit) throws IOException {
        // On a thread of its own, since nothing can cut a read from a pipe short.
        String failure = CompletableFuture.supplyAsync(
                        () -> supervisor.inputReader(UTF_8).lines().anyMatch("ready"::equals),
                        reader -> new Thread(reader, "sandbox-boot").start())
                .exceptionally(_ -> false)
                .thenApply(ready -> ready ? "" : "The sandbox ended as it started.")
                .completeOnTimeout(
                        "The sandbox did not start within " + limit.toSeconds() + " s.", limit.toMillis(), MILLISECONDS)
                .join();
        if (!failure.isEmpty()) {
            throw abandon(failure);
        }
    }

    /** Waits for it to end with status 0. */
    void awaitSuccess(String work, Duration limit) throws IOException {
        if (!endsWithin(limit)) {
            throw abandon(work + " took more than " + limit.toSeconds() + " s.");
        }
        if (supervisor.exitValue() != 0) {
            throw abandon(work + " failed with status " + supervisor.exitValue() + ".");
        }
    }

    /** Returns once no process is left. */
    void stop() throws IOException {
        // From the inside out, so that each process is reaped by its parent.
        if (supervisor.isAlive()) {
            supervisor.children().flatMap(ProcessHandle::children).forEach(ProcessHandle::destroyForcibly);
        }
        endsWithin(GRACE);
        supervisor.getOutputStream().close();
        if (!endsWithin(STOP_LIMIT)) {
            throw new IOException(withLog("The sandbox of process " + pid() + " was killed, but did not end within "
                    + STOP_LIMIT.toSeconds() + " s."));
        }
    }

    /** Adds the last lines that the program wrote to standard error. */
    String withLog(String cause) {
        return cause
                + LogTail.of(log).stream()
                        // pasta adds this to each of its messages where there is no syslog.
                        .filter(line -> !line.matches("Failed to send \\d+ bytes to syslog"))
                        .map(line -> "\n  " + line)
                        .collect(Collectors.joining());
    }

    private IOException abandon(String cause) {
        IOException failure = new IOException(withLog(cause));
        try {
            stop();
        } catch (IOException e) {
            failure.addSuppressed(e);
        }
        return failure;
    }

    private boolean endsWithin(Duration limit) {
        return supervisor
                .onExit()
                .thenApply(_ -> true)
                .completeOnTimeout(false, limit.toMillis(), MILLISECONDS)
                .join();
    }
}
