package dev.pawl.api.http.routes;

import dev.pawl.core.access.AccessService;
import dev.pawl.core.access.Credential;
import dev.pawl.core.access.KeyRequest;
import dev.pawl.core.access.KeyView;
import org.jspecify.annotations.Nullable;
import org.springframework.http.CacheControl;
import org.springframework.http.HttpStatus;
import org.springframework.http.ResponseEntity;
import org.springframework.web.bind.annotation.DeleteMapping;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestAttribute;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.ResponseStatus;
import org.springframework.web.bind.annotation.RestController;

@RestController
@RequestMapping("/v1/keys")
record KeyController(AccessService access) {

    @PostMapping
    ResponseEntity<KeyView> createKey(
            @RequestAttribute Credential credential, @RequestBody(required = false) @Nullable KeyRequest request) {
        return ResponseEntity.status(HttpStatus.CREATED)
                .cacheControl(CacheControl.noStore())
                .body(access.createKey(credential, request));
    }

    @GetMapping
    KeyView.KeyPage listKeys(
            @RequestAttribute Credential credential,
            @RequestParam(required = false) @Nullable String tenant,
            @RequestParam(defaultValue = "") String after,
            @RequestParam(defaultValue = "50") int limit) {
        return access.listKeys(credential, tenant, after, limit);
    }

    @DeleteMapping("/{id}")
    @ResponseStatus(HttpStatus.NO_CONTENT)
    void revokeKey(@RequestAttribute Credential credential, @PathVariable String id) {
        access.revokeKey(credential, id);
    }
}
