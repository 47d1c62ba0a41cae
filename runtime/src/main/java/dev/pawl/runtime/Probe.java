package dev.pawl.runtime;

import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Asks a dependency on a thread of its own, so that no health check or scrape waits for one that hangs. */
final class Probe<T> implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Probe.class);

    /** One slow or failed answer should not take a node out of service. */
    private static final int MISSES = 4;

    private record Answer<T>(T value, long atNanos) {}

    private final String name;
    private final Duration every;
    private final Supplier<T> question;
    private final ScheduledExecutorService thread;
    private volatile @Nullable Answer<T> last;
    private boolean failing;

    @SuppressWarnings("FutureReturnValueIgnored") // The task reports its own failures.
    Probe(String name, Duration every, Supplier<T> question) {
        this.name = name;
        this.every = every;
        this.question = question;
        ThreadFactory threads =
                Thread.ofPlatform().name("probe-" + name + "-", 1).daemon().factory();
        thread = Executors.newSingleThreadScheduledExecutor(threads);
        thread.scheduleWithFixedDelay(this::ask, 0, every.toMillis(), TimeUnit.MILLISECONDS);
    }

    /** Empty if the dependency is down. */
    Optional<T> answer() {
        return Optional.ofNullable(last)
                .filter(answer -> System.nanoTime() - answer.atNanos() < every.toNanos() * MISSES)
                .map(Answer::value);
    }

    private void ask() {
        try {
            last = new Answer<>(question.get(), System.nanoTime());
            if (failing) {
                LOG.info("The {} probe passes again", name);
            }
            failing = false;
        } catch (RuntimeException e) {
            if (!failing && !thread.isShutdown()) {
                LOG.warn("The {} probe fails: {}", name, e.getMessage());
            }
            failing = true;
        }
    }

    @Override
    public void close() {
        thread.shutdownNow();
    }
}
