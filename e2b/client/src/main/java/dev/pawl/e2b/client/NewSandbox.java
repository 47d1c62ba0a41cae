package dev.pawl.e2b.client;

import java.time.Duration;
import java.util.Collections;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * What to create. Unless changed, the sandbox is private and is killed when its timeout passes.
 *
 * @param template a template's name or id, or a snapshot's id
 */
public record NewSandbox(
        String template,
        Duration timeout,
        Map<String, String> metadata,
        boolean autoPause,
        boolean publicTraffic,
        @Nullable String idempotencyKey) {
    public NewSandbox {
        // Sorted, because a repeat under one idempotency key must have the same bytes.
        metadata = Collections.unmodifiableMap(new TreeMap<>(metadata));
    }

    public static NewSandbox of(String template, Duration timeout) {
        return new NewSandbox(template, timeout, Map.of(), false, false, null);
    }

    public NewSandbox withMetadata(Map<String, String> metadata) {
        return new NewSandbox(template, timeout, metadata, autoPause, publicTraffic, idempotencyKey);
    }

    /** Pauses the sandbox at its timeout instead of killing it. A paused sandbox never expires. */
    public NewSandbox withAutoPause(boolean autoPause) {
        return new NewSandbox(template, timeout, metadata, autoPause, publicTraffic, idempotencyKey);
    }

    /** Lets anyone reach the sandbox's ports with no traffic token. */
    public NewSandbox withPublicTraffic(boolean publicTraffic) {
        return new NewSandbox(template, timeout, metadata, autoPause, publicTraffic, idempotencyKey);
    }

    /** Any text. A deployment may ignore it, so also put a unique id in the metadata and list before a retry. */
    public NewSandbox withIdempotencyKey(String idempotencyKey) {
        return new NewSandbox(template, timeout, metadata, autoPause, publicTraffic, idempotencyKey);
    }
}
