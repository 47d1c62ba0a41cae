package dev.pawl.e2b.client.internal;

import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/** Rings once a time has passed, unless it is closed first. All alarms share the JDK's one timer thread. */
public final class Alarm implements AutoCloseable {
    private final CompletableFuture<Boolean> bell = new CompletableFuture<>();

    @SuppressWarnings("FutureReturnValueIgnored")
    public Alarm(Duration delay) {
        bell.completeOnTimeout(true, delay.toMillis(), TimeUnit.MILLISECONDS);
    }

    /** Runs the action at once if the alarm has rung already. It must not block. */
    @SuppressWarnings("FutureReturnValueIgnored")
    public void onRing(Runnable action) {
        bell.thenAccept(rang -> {
            if (rang) {
                action.run();
            }
        });
    }

    boolean rang() {
        return bell.getNow(false);
    }

    @Override
    public void close() {
        bell.complete(false);
    }
}
