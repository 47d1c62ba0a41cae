package dev.pawl.dev;

import java.time.Duration;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.stream.Stream;

/** Bounds work that has no limit of its own, such as Spring's start and stop. */
final class TimeLimit {
    private TimeLimit() {}

    /**
     * Does the work on a thread of its own, which is interrupted and left behind if it overruns.
     *
     * @throws CompletionException with the work's failure, or with a timeout that says where the work waits
     */
    static <T> T call(String name, Duration limit, Callable<T> work) {
        var result = new CompletableFuture<T>();
        var thread = new Thread(
                () -> {
                    try {
                        result.complete(work.call());
                    } catch (Throwable e) {
                        result.completeExceptionally(e);
                    }
                },
                name);
        thread.start();
        result.handle((_, _) -> true)
                .completeOnTimeout(false, limit.toMillis(), TimeUnit.MILLISECONDS)
                .join();
        if (!result.isDone()) {
            TimeoutException timeout = overrun(thread, limit);
            thread.interrupt();
            throw new CompletionException(timeout);
        }
        return result.join();
    }

    private static TimeoutException overrun(Thread thread, Duration limit) {
        StackTraceElement[] stack = thread.getStackTrace();
        String place = Stream.of(stack)
                .filter(frame -> frame.getClassName().startsWith("dev.pawl."))
                .findFirst()
                .map(frame -> ", and was waiting in " + frame)
                .orElse("");
        var timeout = new TimeoutException(thread.getName() + " took more than " + limit.toSeconds() + " s" + place);
        timeout.setStackTrace(stack);
        return timeout;
    }
}
