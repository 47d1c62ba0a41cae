package dev.pawl.core.memory;

import com.fasterxml.jackson.annotation.JsonValue;
import java.util.function.Supplier;

/**
 * A large part of a reply, which is read only as the reply is made. In JSON it is its value.
 *
 * @param heapBytes what it takes to read it and to write it out
 */
public record Lazy<T>(long heapBytes, Supplier<T> read) {
    @JsonValue
    public T get() {
        return read.get();
    }
}
