package dev.pawl.api.http.routes;

import dev.pawl.core.access.AccessService;
import dev.pawl.core.access.Credential;
import dev.pawl.core.access.TenantLimits;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PutMapping;
import org.springframework.web.bind.annotation.RequestAttribute;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RestController;

@RestController
@RequestMapping("/v1/tenants/{tenant}/limits")
record TenantController(AccessService access) {

    @GetMapping
    TenantLimits getLimits(@RequestAttribute Credential credential, @PathVariable String tenant) {
        return access.getLimits(credential, tenant);
    }

    @PutMapping
    TenantLimits setLimits(
            @RequestAttribute Credential credential, @PathVariable String tenant, @RequestBody TenantLimits limits) {
        return access.setLimits(credential, tenant, limits);
    }
}
