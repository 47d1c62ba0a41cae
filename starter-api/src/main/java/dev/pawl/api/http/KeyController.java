package dev.pawl.api.http;

import dev.pawl.api.model.KeyRequest;
import dev.pawl.api.model.KeyView;
import dev.pawl.api.service.Lookups;
import dev.pawl.domain.ProjectRef;
import dev.pawl.domain.Refusal;
import dev.pawl.store.ApiKey;
import dev.pawl.store.Store;
import dev.pawl.store.Tenants;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Pattern;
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

/** A tenant's key manages that tenant's keys, and the operator's key manages all. */
@RestController
@RequestMapping("/v1/keys")
final class KeyController {
    private static final Pattern LABEL = Pattern.compile("\\P{Cc}{0,200}");
    private static final Pattern ID = Pattern.compile("[0-9a-f]*");

    private final Tenants tenants;
    private final Credentials credentials;

    KeyController(Store store, Credentials credentials) {
        this.tenants = store.tenants();
        this.credentials = credentials;
    }

    @PostMapping
    ResponseEntity<KeyView> createKey(
            @RequestAttribute Credential credential, @RequestBody(required = false) @Nullable KeyRequest request) {
        KeyRequest wanted = Objects.requireNonNullElse(request, new KeyRequest(null, null));
        String label = Objects.requireNonNullElse(wanted.label(), "");
        if (!LABEL.matcher(label).matches()) {
            throw new Refusal(Refusal.Code.INVALID_PARAMETER, "label must be one line of up to 200 characters.");
        }
        String tenant = Objects.requireNonNullElseGet(
                wanted.tenant(), () -> credential.tenantKey().tenant());
        Tenants.Issued issued = tenants.issueKey(credential.managed(ProjectRef.checkName(tenant)), label);
        return ResponseEntity.status(HttpStatus.CREATED)
                .cacheControl(CacheControl.noStore())
                .body(KeyView.of(issued.key(), issued.secret()));
    }

    @GetMapping
    KeyView.KeyPage listKeys(
            @RequestAttribute Credential credential,
            @RequestParam(required = false) @Nullable String tenant,
            @RequestParam(defaultValue = "") String after,
            @RequestParam(defaultValue = "50") int limit) {
        if (!ID.matcher(after).matches()) {
            throw new Refusal(Refusal.Code.INVALID_PARAMETER, "after must be the next of the page before.");
        }
        Optional<String> only = Optional.ofNullable(tenant)
                .map(named -> credential.managed(ProjectRef.checkName(named)))
                .or(() -> credential.operator()
                        ? Optional.empty()
                        : Optional.of(credential.tenantKey().tenant()));
        Lookups.Page<ApiKey> page = Lookups.page(
                limit, rows -> only.isPresent() ? tenants.keys(only.get(), after, rows) : tenants.allKeys(after, rows));
        return new KeyView.KeyPage(
                page.rows().stream().map(key -> KeyView.of(key, null)).toList(),
                page.continuesAfter().map(ApiKey::id).orElse(null));
    }

    @DeleteMapping("/{id}")
    @ResponseStatus(HttpStatus.NO_CONTENT)
    void revokeKey(@RequestAttribute Credential credential, @PathVariable String id) {
        ApiKey key = tenants.key(id)
                .filter(found -> credential.manages(found.tenant()))
                .orElseThrow(() -> new HttpRefusal(HttpStatus.NOT_FOUND, "There is no key with this id."));
        if (credentials.isOperators(key)) {
            throw new HttpRefusal(
                    HttpStatus.CONFLICT, "This key is also the operator's. Change pawl.admin-key, then revoke it.");
        }
        if (!credential.operator() && !tenants.hasOtherValidKey(key)) {
            throw new HttpRefusal(HttpStatus.CONFLICT, "This is the tenant's last key. Make another first.");
        }
        tenants.revoke(id);
    }
}
