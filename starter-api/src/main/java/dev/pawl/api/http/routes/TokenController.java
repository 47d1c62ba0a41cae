package dev.pawl.api.http.routes;

import dev.pawl.core.access.AccessService;
import dev.pawl.core.access.Credential;
import dev.pawl.core.access.TokenRequest;
import dev.pawl.core.access.TokenView;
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
record TokenController(AccessService access) {

    @PostMapping("/v1/projects/{project}/tokens")
    ResponseEntity<TokenView> createToken(
            @RequestAttribute Credential credential,
            @PathVariable String project,
            @RequestBody(required = false) @Nullable TokenRequest request) {
        return ResponseEntity.status(HttpStatus.CREATED)
                .cacheControl(CacheControl.noStore())
                .body(access.createToken(credential, project, request));
    }
}
