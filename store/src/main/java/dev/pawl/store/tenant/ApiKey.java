package dev.pawl.store.tenant;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** What is known of a key. The key itself is not. */
public record ApiKey(
        String id,
        String tenant,
        String label,
        Instant createdAt,
        @Nullable Instant revokedAt) {}
