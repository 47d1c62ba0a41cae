package dev.pawl.api.http;

import dev.pawl.api.model.TenantLimits;
import dev.pawl.domain.ProjectRef;
import dev.pawl.domain.Refusal;
import dev.pawl.store.Quotas;
import dev.pawl.store.Store;
import java.util.stream.Stream;
import org.springframework.http.HttpStatus;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PutMapping;
import org.springframework.web.bind.annotation.RequestAttribute;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RestController;

@RestController
@RequestMapping("/v1/tenants/{tenant}/limits")
final class TenantController {
    private final Quotas quotas;

    TenantController(Store store) {
        this.quotas = store.quotas();
    }

    @GetMapping
    TenantLimits getLimits(@RequestAttribute Credential credential, @PathVariable String tenant) {
        return quotas.of(credential.managed(ProjectRef.checkName(tenant)))
                .map(quota -> new TenantLimits(quota.sandboxes(), quota.projects()))
                .orElseThrow(() -> new HttpRefusal(
                        HttpStatus.NOT_FOUND, "There is no tenant " + tenant + ". Its first key makes it."));
    }

    @PutMapping
    TenantLimits setLimits(
            @RequestAttribute Credential credential, @PathVariable String tenant, @RequestBody TenantLimits limits) {
        if (!credential.operator()) {
            throw new HttpRefusal(HttpStatus.FORBIDDEN, "Only the operator's key can set limits.");
        }
        if (Stream.of(limits.sandboxes(), limits.projects()).anyMatch(limit -> limit != null && limit < 0)) {
            throw new Refusal(Refusal.Code.INVALID_PARAMETER, "A limit is 0 or more, or null for the default.");
        }
        quotas.set(ProjectRef.checkName(tenant), new Quotas.Quota(limits.sandboxes(), limits.projects()));
        return getLimits(credential, tenant);
    }
}
