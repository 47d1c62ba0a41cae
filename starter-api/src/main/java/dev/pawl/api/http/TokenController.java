package dev.pawl.api.http;

import dev.pawl.api.model.TokenRequest;
import dev.pawl.api.model.TokenView;
import dev.pawl.api.service.Lookups;
import dev.pawl.domain.Refusal;
import dev.pawl.store.ApiKey;
import dev.pawl.store.Store;
import dev.pawl.store.Tokens;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.springframework.http.CacheControl;
import org.springframework.http.HttpStatus;
import org.springframework.http.ResponseEntity;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestAttribute;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RestController;

@RestController
final class TokenController {
    private static final int USUAL_SECONDS = 900;
    private static final int MAX_SECONDS = 3600;

    private final Tokens tokens;
    private final Lookups lookups;

    TokenController(Store store) {
        this.tokens = store.tokens();
        this.lookups = new Lookups(store);
    }

    @PostMapping("/v1/projects/{project}/tokens")
    ResponseEntity<TokenView> createToken(
            @RequestAttribute Credential credential,
            @PathVariable String project,
            @RequestBody(required = false) @Nullable TokenRequest request) {
        int seconds = Optional.ofNullable(request).map(TokenRequest::ttlSeconds).orElse(USUAL_SECONDS);
        if (seconds < 1 || seconds > MAX_SECONDS) {
            throw new Refusal(Refusal.Code.INVALID_PARAMETER, "ttlSeconds must be from 1 to " + MAX_SECONDS + ".");
        }
        ApiKey key = credential.tenantKey();
        Instant expiresAt = Instant.now().plusSeconds(seconds).truncatedTo(ChronoUnit.MILLIS);
        String token = tokens.issue(new Tokens.Grant(
                key.id(), lookups.project(key.tenant(), project).id(), expiresAt));
        return ResponseEntity.status(HttpStatus.CREATED)
                .cacheControl(CacheControl.noStore())
                .body(new TokenView(token, expiresAt, "/v1/projects/" + project + "/events?token=" + token));
    }
}
