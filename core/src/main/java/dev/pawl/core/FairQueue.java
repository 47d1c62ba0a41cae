package dev.pawl.core;

import dev.pawl.domain.Refusal;
import io.opentelemetry.context.Context;
import java.util.ArrayDeque;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;

/**
 * A few threads and short queues for one kind of slow work, so that it cannot take the server's threads or memory.
 * Tenants take turns.
 */
public final class FairQueue implements AutoCloseable {
    private static final int FULL_QUEUES = 4;

    private final String work;
    private final int waiting;
    private final ThreadPoolExecutor threads;

    /** By tenant, in the order of their turns. None is empty. */
    private final Map<String, Queue<Runnable>> queues = new LinkedHashMap<>();

    /**
     * @param work what it runs, in the plural
     * @param waiting how many tasks of one tenant can wait
     */
    public FairQueue(String work, int atOnce, int waiting) {
        this.work = work;
        this.waiting = waiting;
        threads = new ThreadPoolExecutor(
                atOnce,
                atOnce,
                1,
                TimeUnit.MINUTES,
                new LinkedBlockingQueue<>(waiting * FULL_QUEUES),
                Thread.ofPlatform().name(work + "-", 1).factory());
        threads.allowCoreThreadTimeOut(true);
    }

    /** Throws a refusal at once if the queue is full. */
    public <T> CompletableFuture<T> run(String tenant, Supplier<T> task) {
        try {
            // So that a build which the task stores joins the request's trace.
            return CompletableFuture.supplyAsync(Context.current().wrapSupplier(task), ready -> enqueue(tenant, ready));
        } catch (RejectedExecutionException e) {
            throw new Refusal(Refusal.Code.BUSY, "Too many " + work + " are under way. Try again in a moment.");
        }
    }

    private synchronized void enqueue(String tenant, Runnable task) {
        Queue<Runnable> queue = queues.getOrDefault(tenant, new ArrayDeque<>());
        if (queue.size() >= waiting) {
            throw new RejectedExecutionException();
        }
        threads.execute(() -> next().run());
        queue.add(task);
        queues.put(tenant, queue);
    }

    private synchronized Runnable next() {
        Map.Entry<String, Queue<Runnable>> first = queues.entrySet().iterator().next();
        String tenant = first.getKey();
        Queue<Runnable> queue = first.getValue();
        queues.remove(tenant);
        if (queue.size() > 1) {
            queues.put(tenant, queue);
        }
        return queue.remove();
    }

    @Override
    public void close() {
        threads.shutdown();
    }
}
