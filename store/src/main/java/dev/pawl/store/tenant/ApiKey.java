package dev.pawl.store.tenant;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** What is known of a key. The key itself is not. */
public record ApiKey(
        String id,
        String tenant,
        String label,
        Instant createdAt,
        @Nullable Instant revokedAt) {
    /** The label of a key that was made elsewhere. */
    public static final String CONFIGURED = "configured";

    /** Whether it came from pawl.api-key. */
    public boolean isConfigured() {
        return tenant.equals(Tenants.DEFAULT) && label.equals(CONFIGURED);
    }
}
