package dev.pawl.api.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.pawl.api.ApiProperties;
import dev.pawl.api.service.Cursor;
import dev.pawl.domain.Hashes;
import dev.pawl.store.ApiKey;
import dev.pawl.store.Event;
import dev.pawl.store.Store;
import dev.pawl.store.Tenants;
import dev.pawl.store.Tokens;
import java.security.MessageDigest;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.springframework.stereotype.Component;

/** Tells what a key or a token is worth. A request asks the store, so a revocation holds at once on every node. */
@Component
final class Credentials {
    private static final int SHORTEST_OPERATOR_KEY = 16;

    private final Store store;
    private final String operatorKey;

    /** By id. Open streams ask at every event, so they share an answer for a moment. */
    private final Cache<String, Boolean> validKeys =
            Caffeine.newBuilder().expireAfterWrite(Duration.ofSeconds(1)).build();

    /** Fails if nobody could use the API. */
    Credentials(Store store, ApiProperties properties) {
        this.store = store;
        operatorKey = configured("pawl.admin-key", properties.adminKey());
        if (!operatorKey.isEmpty() && operatorKey.length() < SHORTEST_OPERATOR_KEY) {
            throw new IllegalStateException(
                    "pawl.admin-key must have at least " + SHORTEST_OPERATOR_KEY + " characters.");
        }
        String key = configured("pawl.api-key", properties.apiKey());
        if (!key.isEmpty()) {
            store.tenants().addKey(Tenants.DEFAULT, key);
        }
        if (operatorKey.isEmpty() && !store.tenants().anyKeyIsValid()) {
            throw new IllegalStateException("There is no API key, or all are revoked. Set pawl.api-key (PAWL_API_KEY)"
                    + " or pawl.admin-key (PAWL_ADMIN_KEY) to a new one from: openssl rand -hex 32");
        }
    }

    private static String configured(String property, String value) {
        if (!value.strip().matches("\\p{Graph}*")) {
            throw new IllegalStateException(property + " must be printable ASCII with no spaces.");
        }
        return value.strip();
    }

    Optional<Credential> ofKey(String secret) {
        ApiKey key = store.tenants().authenticate(secret).orElse(null);
        boolean operator = !operatorKey.isEmpty() && MessageDigest.isEqual(digest(secret), digest(operatorKey));
        return key != null || operator ? Optional.of(new Credential(key, operator, null)) : Optional.empty();
    }

    Optional<Credential> ofToken(String token) {
        return store.tokens()
                .read(token)
                .flatMap(
                        grant -> store.tenants().validKey(grant.keyId()).map(key -> new Credential(key, false, grant)));
    }

    boolean isOperators(ApiKey key) {
        return store.tenants().authenticate(operatorKey).filter(key::equals).isPresent();
    }

    /** For a request that has been open for a while. */
    boolean stillHolds(Credential credential) {
        ApiKey key = credential.key();
        Tokens.Grant token = credential.token();
        return (token == null || !token.hasExpired())
                && (key == null
                        || Boolean.TRUE.equals(validKeys.get(
                                key.id(), id -> store.tenants().validKey(id).isPresent())));
    }

    /** The same events, which end when the key is revoked or the token expires. */
    Cursor guard(Credential credential, Cursor events) {
        Tokens.Grant token = credential.token();
        if (token != null && !token.projectId().equals(events.projectId())) {
            throw Authentication.outsideTokensScope();
        }
        return new Cursor() {
            @Override
            public String projectId() {
                return events.projectId();
            }

            @Override
            public long position() {
                return events.position();
            }

            @Override
            public boolean hasEnded() {
                return events.hasEnded() || !stillHolds(credential);
            }

            @Override
            public List<Event> next() {
                return stillHolds(credential) ? events.next() : List.of();
            }
        };
    }

    private static byte[] digest(String secret) {
        return Hashes.sha256(secret).getBytes(UTF_8);
    }
}
