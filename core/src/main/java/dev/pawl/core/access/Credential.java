package dev.pawl.core.access;

import dev.pawl.domain.Refusal;
import dev.pawl.store.tenant.ApiKey;
import dev.pawl.store.tenant.Tokens;
import org.jspecify.annotations.Nullable;

/**
 * What a request has proved.
 *
 * @param key the key that it sent, or that made its token. The operator's key has none unless it is a tenant's too.
 */
public record Credential(@Nullable ApiKey key, boolean operator, Tokens.@Nullable Grant token) {
    public ApiKey tenantKey() {
        if (key == null) {
            throw new Refusal(
                    Refusal.Code.FORBIDDEN,
                    "The operator's key belongs to no tenant. Name a tenant to make a key for, and use that key.");
        }
        return key;
    }

    boolean manages(String tenant) {
        return operator || tenantKey().tenant().equals(tenant);
    }

    /** The answer is the same whether or not the tenant exists. */
    String managed(String tenant) {
        if (!manages(tenant)) {
            throw new Refusal(Refusal.Code.FORBIDDEN, "Only the operator's key can act for another tenant.");
        }
        return tenant;
    }
}
