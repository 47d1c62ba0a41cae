package dev.pawl.core.access;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.pawl.core.Cursor;
import dev.pawl.domain.Hashes;
import dev.pawl.domain.Refusal;
import dev.pawl.store.tenant.ApiKey;
import dev.pawl.store.tenant.Tenants;
import dev.pawl.store.tenant.Tokens;
import java.security.MessageDigest;
import java.time.Duration;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Tells what a key or a token is worth. A request asks the store, so a revocation holds at once on every node. */
public final class Credentials {
    private static final int SHORTEST_OPERATOR_KEY = 16;

    private final Tenants tenants;
    private final Tokens tokens;
    private final String operatorKey;

    /** The ids of the keys that this node is configured with. */
    private final Set<String> ownKeys;

    /** By id. Open streams ask at every event, so they share an answer for a moment. */
    private final Cache<String, Boolean> validKeys =
            Caffeine.newBuilder().expireAfterWrite(Duration.ofSeconds(1)).build();

    /** Fails if nobody could use the API. */
    public Credentials(Tenants tenants, Tokens tokens, String apiKey, String adminKey) {
        this.tenants = tenants;
        this.tokens = tokens;

        operatorKey = configured("pawl.admin-key", adminKey);
        if (!operatorKey.isEmpty() && operatorKey.length() < SHORTEST_OPERATOR_KEY) {
            throw new IllegalStateException(
                    "pawl.admin-key must have at least " + SHORTEST_OPERATOR_KEY + " characters.");
        }
        String key = configured("pawl.api-key", apiKey);
        if (!key.isEmpty()) {
            tenants.addKey(Tenants.DEFAULT, key);
        }
        ownKeys = Stream.of(key, operatorKey)
                .flatMap(secret -> tenants.authenticate(secret).stream())
                .map(ApiKey::id)
                .collect(Collectors.toSet());
        if (operatorKey.isEmpty() && ownKeys.isEmpty() && !tenants.anyKeyIsValidOnEveryNode()) {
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

    public Optional<Credential> ofKey(String secret) {
        ApiKey key = tenants.authenticate(secret).filter(this::holdsHere).orElse(null);
        boolean operator = !operatorKey.isEmpty() && MessageDigest.isEqual(digest(secret), digest(operatorKey));
        return key != null || operator ? Optional.of(new Credential(key, operator, null)) : Optional.empty();
    }

    public Optional<Credential> ofToken(String token) {
        return tokens.read(token)
                .flatMap(grant -> tenants.validKey(grant.keyId())
                        .filter(this::holdsHere)
                        .map(key -> new Credential(key, false, grant)));
    }

    /** A configured key holds only where it is configured. So a change ends the old one, node by node. */
    private boolean holdsHere(ApiKey key) {
        return !key.isConfigured() || ownKeys.contains(key.id());
    }

    boolean isTenantsLast(ApiKey key) {
        return tenants.validKeys(key.tenant()).stream()
                .noneMatch(other -> !other.id().equals(key.id()) && holdsHere(other));
    }

    boolean isOperators(ApiKey key) {
        return tenants.authenticate(operatorKey).filter(key::equals).isPresent();
    }

    /** For a request that has been open for a while. */
    public boolean stillHolds(Credential credential) {
        ApiKey key = credential.key();
        Tokens.Grant token = credential.token();
        return (token == null || !token.hasExpired())
                && (key == null
                        || Boolean.TRUE.equals(validKeys.get(
                                key.id(), id -> tenants.validKey(id).isPresent())));
    }

    /** The same events, which end when the key is revoked or the token expires. */
    public Cursor guard(Credential credential, Cursor events) {
        Tokens.Grant token = credential.token();
        if (token != null && !token.projectId().equals(events.projectId())) {
            throw outsideTokensScope();
        }
        return events.onlyWhile(() -> stillHolds(credential));
    }

    public static Refusal outsideTokensScope() {
        return new Refusal(Refusal.Code.FORBIDDEN, "A token only reads the events of the project it was made for.");
    }

    private static byte[] digest(String secret) {
        return Hashes.sha256(secret).getBytes(UTF_8);
    }
}
