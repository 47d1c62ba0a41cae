package dev.pawl.dev;

import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.CompletionException;
import org.slf4j.LoggerFactory;

/** What a stack has started. Each part is stopped once, newest first, whatever happens to the others. */
final class Parts {
    private record Part(String name, AutoCloseable closeable) {}

    private final Deque<Part> started = new ArrayDeque<>();
    private final Duration stopLimit;
    private boolean stopped;

    /** The limit is for each part. */
    Parts(Duration stopLimit) {
        this.stopLimit = stopLimit;
    }

    /** A start that was given up may still bring a part. That one is stopped at once, and the start ends. */
    synchronized <T extends AutoCloseable> T add(String name, T part) {
        started.push(new Part(name, part));
        if (stopped) {
            stop();
            throw new StartException("The stack was stopped as it started.");
        }
        return part;
    }

    /** Returns a line for each part that did not stop cleanly. */
    synchronized List<String> stop() {
        stopped = true;
        List<String> failures = new ArrayList<>();
        while (!started.isEmpty()) {
            Part part = started.pop();
            try {
                TimeLimit.call("Stopping", stopLimit, () -> {
                    part.closeable().close();
                    return part;
                });
            } catch (CompletionException e) {
                failures.add(part.name() + " did not stop cleanly: " + e.getCause());
                LoggerFactory.getLogger(Parts.class).warn("{} did not stop cleanly", part.name(), e);
            }
        }
        return failures;
    }
}
