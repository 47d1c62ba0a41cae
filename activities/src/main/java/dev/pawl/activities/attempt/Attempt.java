package dev.pawl.activities.attempt;

import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;

/** One attempt at an activity, as the code that runs in it sees it. */
public final class Attempt {

    private final List<Runnable> onTick = new CopyOnWriteArrayList<>();
    private final CompletableFuture<Boolean> over = new CompletableFuture<>();
    private final AtomicBoolean doubted = new AtomicBoolean();
    private volatile boolean retry;
    private volatile long progress;

    Attempt(int number, long progress) {
        this.retry = number > 1;
        this.progress = progress;
    }

    public boolean isRetry() {
        return retry;
    }

    /** The body starts over within this attempt, and must allow for what it has done so far. */
    void startOver() {
        retry = true;
    }

    /** A number that reaches the next attempt with the heartbeat. */
    public long progress() {
        return progress;
    }

    public void progress(long value) {
        progress = value;
    }

    /** Runs a task a few times a second, on another thread, until the returned handle is run. */
    public Runnable everyTick(Runnable task) {
        onTick.add(task);
        return () -> onTick.remove(task);
    }

    /** Runs a task when the attempt ends or is given up, to free a call that blocks. */
    @SuppressWarnings("FutureReturnValueIgnored") // Nothing waits for the task.
    public void whenOver(Runnable task) {
        over.thenRun(task);
    }

    public boolean isOver() {
        return over.isDone();
    }

    /** Has the next tick ask Temporal whether the attempt still counts, which ends it if not. */
    public void doubt() {
        doubted.set(true);
    }

    boolean takeDoubt() {
        return doubted.getAndSet(false);
    }

    void tick() {
        onTick.forEach(Runnable::run);
    }

    public void end() {
        over.complete(true);
    }
}
