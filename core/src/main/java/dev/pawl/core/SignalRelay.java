package dev.pawl.core;

import dev.pawl.domain.project.ProjectRef;
import dev.pawl.store.project.Projects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Tells workflows of the intents in the store: at once when woken, and every second for any that were lost. */
@SuppressWarnings("FutureReturnValueIgnored") // The tasks report their own failures.
public final class SignalRelay implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(SignalRelay.class);
    private static final int SENDERS = 8;
    private static final int BATCH = 256;

    private final Projects projects;
    private final Consumer<ProjectRef> signal;
    private final ScheduledExecutorService scanner = Executors.newSingleThreadScheduledExecutor(
            Thread.ofPlatform().name("relay-scan-", 1).factory());
    private final ExecutorService senders = Executors.newFixedThreadPool(
            SENDERS, Thread.ofPlatform().name("relay-send-", 1).factory());
    private final Set<String> inFlight = ConcurrentHashMap.newKeySet();
    private final AtomicBoolean scanDue = new AtomicBoolean();
    private final AtomicBoolean failing = new AtomicBoolean();

    public SignalRelay(Projects projects, Consumer<ProjectRef> signal) {
        this.projects = projects;
        this.signal = signal;
        scanner.scheduleWithFixedDelay(this::scan, 0, 1, TimeUnit.SECONDS);
    }

    /** Call it after committing an intent. It does not block. */
    public synchronized void wake() {
        if (!scanner.isShutdown() && !scanDue.getAndSet(true)) {
            scanner.execute(this::scan);
        }
    }

    private void scan() {
        scanDue.set(false);
        try {
            for (Projects.Unsignalled due : projects.unsignalled(BATCH)) {
                if (inFlight.add(due.project().id())) {
                    senders.execute(() -> send(due));
                }
            }
        } catch (RuntimeException e) {
            report(e);
        }
    }

    private void send(Projects.Unsignalled due) {
        try {
            signal.accept(due.project());
            projects.markSignalled(due);
        } catch (RuntimeException e) {
            report(e);
            return;
        } finally {
            inFlight.remove(due.project().id());
        }
        if (failing.getAndSet(false)) {
            LOG.info("Signals reach Temporal again");
        }
        // A scan passes over an intent that arrives while its project's signal is in flight.
        wake();
    }

    private void report(RuntimeException failure) {
        if (!failing.getAndSet(true) && !scanner.isShutdown()) {
            LOG.warn(
                    "Could not signal a workflow. Requests are stored, and their signals will be sent again.", failure);
        }
    }

    @Override
    public synchronized void close() {
        scanner.shutdownNow();
        senders.shutdownNow();
    }
}
