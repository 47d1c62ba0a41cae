package dev.pawl.core.tools;

import dev.pawl.core.Schemas;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/**
 * One thing that an agent can do in a project.
 *
 * @param description written for a model that has read nothing else
 * @param arguments its components and their descriptions make the schema; those that are not nullable are required
 * @param action may throw a refusal. It waits with no thread held, and keeps no large argument while it does.
 */
public record Tool<A extends Record>(
        String name,
        Effect effect,
        String description,
        Class<A> arguments,
        BiFunction<Caller, A, CompletableFuture<ToolResult>> action) {

    /** What a call can change, which tells a host whether to ask its user first. */
    public enum Effect {
        READS,
        /** Adds a version. Earlier ones stay. */
        WRITES,
        /** Removes something for good. */
        DESTROYS,
        /** Runs the project's code, or reaches another host. */
        REACHES_OUT
    }

    /** Whose project a call is for, and until when it may wait for a verdict. */
    public record Caller(
            String tenant,
            String project,
            Instant deadline,
            @Nullable String idempotencyKey) {
        Duration timeLeft() {
            Duration left = Duration.between(Instant.now(), deadline);
            return left.isNegative() ? Duration.ZERO : left;
        }
    }

    static <A extends Record> Tool<A> reading(
            String name, String description, Class<A> arguments, BiFunction<Caller, A, ToolResult> action) {
        return new Tool<>(
                name, Effect.READS, description, arguments, action.andThen(CompletableFuture::completedFuture));
    }

    public Map<String, Object> inputSchema() {
        return Schemas.inline(arguments, Schemas.Use.REQUEST);
    }

    public CompletableFuture<ToolResult> call(Caller caller, A given) {
        Arguments.checkRequired(given, "");
        return action.apply(caller, given);
    }
}
