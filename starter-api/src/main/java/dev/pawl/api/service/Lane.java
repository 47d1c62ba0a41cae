package dev.pawl.api.service;

import dev.pawl.domain.Refusal;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.springframework.scheduling.concurrent.CustomizableThreadFactory;

/** A few threads and a short queue for one kind of slow work, so that it cannot take the server's threads or memory. */
public final class Lane implements AutoCloseable {
    private final String work;
    private final ThreadPoolExecutor threads;

    /** @param work what it runs, in the plural */
    public Lane(String work, int atOnce, int waiting) {
        this.work = work;
        threads = new ThreadPoolExecutor(
                atOnce,
                atOnce,
                1,
                TimeUnit.MINUTES,
                new LinkedBlockingQueue<>(waiting),
                new CustomizableThreadFactory(work + "-"));
        threads.allowCoreThreadTimeOut(true);
    }

    /** Throws a refusal at once if the queue is full. */
    public <T> CompletableFuture<T> run(Supplier<T> task) {
        try {
            return CompletableFuture.supplyAsync(task, threads);
        } catch (RejectedExecutionException e) {
            throw new Refusal(Refusal.Code.BUSY, "Too many " + work + " are under way. Try again in a moment.");
        }
    }

    @Override
    public void close() {
        threads.shutdown();
    }
}
