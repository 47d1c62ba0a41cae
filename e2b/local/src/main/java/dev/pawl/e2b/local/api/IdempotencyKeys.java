package dev.pawl.e2b.local.api;

import dev.pawl.e2b.local.ApiError;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** Replays the reply to a create that repeats an {@code Idempotency-Key}. Failures are not kept, so they run again. */
final class IdempotencyKeys {
    private record Attempt(String body, @Nullable Reply reply) {}

    private final Map<String, Attempt> attempts = new ConcurrentHashMap<>();

    Reply once(String key, String body, Callable<Reply> create) throws Exception {
        if (!key.matches("[a-z0-9-]{1,255}")) {
            throw new ApiError(400, "Idempotency-Key must be 1 to 255 of [a-z0-9-]");
        }
        Attempt earlier = attempts.putIfAbsent(key, new Attempt(body, null));
        if (earlier != null) {
            return replay(earlier, body);
        }
        try {
            Reply reply = create.call();
            attempts.put(key, new Attempt(body, reply));
            return reply;
        } catch (Exception e) {
            attempts.remove(key);
            throw e;
        }
    }

    private static Reply replay(Attempt earlier, String body) {
        if (!earlier.body().equals(body)) {
            throw new ApiError(409, "The key was used for a different request", "idempotency_request_mismatch");
        }
        if (earlier.reply() == null) {
            throw new ApiError(409, "A request with this key is in progress", "idempotency_in_progress");
        }
        return earlier.reply();
    }
}
