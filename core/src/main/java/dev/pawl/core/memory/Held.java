package dev.pawl.core.memory;

/** A large value, which counts against a budget until this is closed. */
public record Held<T>(T value, Budget.Hold hold) implements AutoCloseable {
    @Override
    public void close() {
        hold.close();
    }
}
