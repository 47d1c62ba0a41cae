package dev.pawl.core.access;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.pawl.store.tenant.ApiKey;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** An API key. Only the reply that makes it has the {@code key} itself. */
public record KeyView(
        String id,
        String tenant,
        String label,
        Instant createdAt,
        @Nullable Instant revokedAt,
        @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable String key) {

    public record KeyPage(List<KeyView> keys, @Nullable String next) {}

    public static KeyView of(ApiKey key, @Nullable String secret) {
        return new KeyView(key.id(), key.tenant(), key.label(), key.createdAt(), key.revokedAt(), secret);
    }

    @Override
    public String toString() {
        return "KeyView[" + id + "]";
    }
}
