package dev.pawl.store.tenant;

import dev.pawl.store.database.Cipher;
import java.time.Instant;
import java.util.Base64;
import java.util.Optional;

/** Tokens for one project's events. Each is its own grant, encrypted, so any node can read it and none stores it. */
public record Tokens(Cipher cipher) {
    public static final String PREFIX = "pawltoken_";

    private static final String CONTEXT = "token";

    /** The project's id, unlike its name, is never used again. */
    public record Grant(String keyId, String projectId, Instant expiresAt) {
        public boolean hasExpired() {
            return !Instant.now().isBefore(expiresAt);
        }
    }

    public String issue(Grant grant) {
        return PREFIX + Base64.getUrlEncoder().withoutPadding().encodeToString(cipher.seal(grant, CONTEXT));
    }

    /** Empty for a token that has expired, or that this deployment did not issue. */
    public Optional<Grant> read(String token) {
        if (!token.startsWith(PREFIX)) {
            return Optional.empty();
        }
        try {
            byte[] sealed = Base64.getUrlDecoder().decode(token.substring(PREFIX.length()));
            return Optional.of(cipher.open(sealed, CONTEXT, Grant.class)).filter(grant -> !grant.hasExpired());
        } catch (IllegalArgumentException | IllegalStateException notOurs) {
            return Optional.empty();
        }
    }
}
