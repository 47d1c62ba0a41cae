package dev.pawl.api.http;

import dev.pawl.store.ApiKey;
import dev.pawl.store.Tokens;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpStatus;

/**
 * What a request has proved.
 *
 * @param key the key that it sent, or that made its token. The operator's key has none unless it is a tenant's too.
 */
record Credential(@Nullable ApiKey key, boolean operator, Tokens.@Nullable Grant token) {
    ApiKey tenantKey() {
        if (key == null) {
            throw new HttpRefusal(
                    HttpStatus.FORBIDDEN,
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
            throw new HttpRefusal(HttpStatus.FORBIDDEN, "Only the operator's key can act for another tenant.");
        }
        return tenant;
    }
}
