package dev.pawl.core;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Runs one look at a project whenever it may have changed. Looks never overlap, and a burst of changes makes one. */
public final class ProjectWatch implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(ProjectWatch.class);

    private final Executor executor;
    private final Consumer<ProjectWatch> look;
    private final AtomicInteger pokes = new AtomicInteger();
    private final CompletableFuture<Boolean> closed = new CompletableFuture<>();
    private volatile boolean expired;

    ProjectWatch(Executor executor, Consumer<ProjectWatch> look) {
        this.executor = executor;
        this.look = look;
    }

    /** Asks for another look. It does not block. */
    public void poke() {
        if (!closed.isDone() && pokes.getAndIncrement() == 0) {
            executor.execute(this::run);
        }
    }

    /** Whether this look is the last, because time is up or the server is stopping. */
    public boolean isExpired() {
        return expired;
    }

    void expire() {
        expired = true;
        poke();
    }

    @SuppressWarnings("FutureReturnValueIgnored")
    void onClose(Runnable release) {
        closed.thenRun(release);
    }

    private void run() {
        int served = pokes.get();
        boolean last = expired;
        try {
            if (!closed.isDone()) {
                look.accept(this);
            }
        } catch (RuntimeException e) {
            LOG.warn("Could not look at a watched project", e);
        }
        if (last) {
            close();
        } else if (pokes.addAndGet(-served) > 0) {
            executor.execute(this::run);
        }
    }

    @Override
    public void close() {
        closed.complete(true);
    }
}
