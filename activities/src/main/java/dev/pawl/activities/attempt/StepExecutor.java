package dev.pawl.activities.attempt;

import java.util.concurrent.ExecutorService;

/** The threads that run the activities' bodies. They must be daemons, and unlimited. */
public record StepExecutor(ExecutorService service) implements AutoCloseable {
    @Override
    public void close() {
        service.shutdownNow();
    }
}
