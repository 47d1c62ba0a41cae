package dev.pawl.core.access;

import dev.pawl.core.ProjectLookup;
import dev.pawl.core.WithdrawalLog;
import dev.pawl.domain.Refusal;
import dev.pawl.domain.project.ProjectRef;
import dev.pawl.store.tenant.ApiKey;
import dev.pawl.store.tenant.Quotas;
import dev.pawl.store.tenant.Tenants;
import dev.pawl.store.tenant.Tokens;
import jakarta.inject.Named;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Keys, tokens and tenants' limits. A tenant's key manages that tenant, and the operator's key manages all. */
@Named
public record AccessService(
        Tenants tenants, Quotas quotas, Tokens tokens, Credentials credentials, ProjectLookup lookups) {
    private static final Pattern LABEL = Pattern.compile("\\P{Cc}{0,200}");
    private static final Pattern ID = Pattern.compile("[0-9a-f]*");
    private static final int USUAL_SECONDS = 900;
    private static final int MAX_SECONDS = 3600;

    public KeyView createKey(Credential credential, @Nullable KeyRequest request) {
        KeyRequest wanted = Objects.requireNonNullElse(request, new KeyRequest(null, null));
        String label = Objects.requireNonNullElse(wanted.label(), "");
        if (!LABEL.matcher(label).matches()) {
            throw Refusal.invalid("label must be one line of up to 200 characters.");
        }
        String tenant = Objects.requireNonNullElseGet(
                wanted.tenant(), () -> credential.tenantKey().tenant());
        if (tenant.equals(Tenants.DEFAULT) && label.equals(ApiKey.CONFIGURED)) {
            throw Refusal.invalid("The label " + label + " is for keys from pawl.api-key. Choose another.");
        }
        Tenants.Issued issued = tenants.issueKey(credential.managed(ProjectRef.checkName(tenant)), label);
        return KeyView.of(issued.key(), issued.secret());
    }

    public KeyView.KeyPage listKeys(Credential credential, @Nullable String tenant, String after, int limit) {
        if (!ID.matcher(after).matches()) {
            throw Refusal.invalid("after must be the next of the page before.");
        }
        Optional<String> only = Optional.ofNullable(tenant)
                .map(named -> credential.managed(ProjectRef.checkName(named)))
                .or(() -> credential.operator()
                        ? Optional.empty()
                        : Optional.of(credential.tenantKey().tenant()));
        ProjectLookup.Page<ApiKey> page = ProjectLookup.page(
                limit, rows -> only.isPresent() ? tenants.keys(only.get(), after, rows) : tenants.allKeys(after, rows));
        return new KeyView.KeyPage(
                page.rows().stream().map(key -> KeyView.of(key, null)).toList(),
                page.continuesAfter().map(ApiKey::id).orElse(null));
    }

    public void revokeKey(Credential credential, String id) {
        ApiKey key = tenants.key(id)
                .filter(found -> credential.manages(found.tenant()))
                .orElseThrow(() -> new Refusal(Refusal.Code.NOT_FOUND, "There is no key with this id."));
        if (credentials.isOperators(key)) {
            throw new Refusal(
                    Refusal.Code.CONFLICT, "This key is also the operator's. Change pawl.admin-key, then revoke it.");
        }
        if (!credential.operator() && credentials.isTenantsLast(key)) {
            throw new Refusal(Refusal.Code.CONFLICT, "This is the tenant's last key. Make another first.");
        }
        tenants.revoke(id);
        WithdrawalLog.note(key.tenant(), "the key " + id);
    }

    public TokenView createToken(Credential credential, String project, @Nullable TokenRequest request) {
        int seconds = Optional.ofNullable(request).map(TokenRequest::ttlSeconds).orElse(USUAL_SECONDS);
        if (seconds < 1 || seconds > MAX_SECONDS) {
            throw Refusal.invalid("ttlSeconds must be from 1 to " + MAX_SECONDS + ".");
        }
        ApiKey key = credential.tenantKey();
        Instant expiresAt = Instant.now().plusSeconds(seconds).truncatedTo(ChronoUnit.MILLIS);
        String token = tokens.issue(new Tokens.Grant(
                key.id(), lookups.project(key.tenant(), project).id(), expiresAt));
        return new TokenView(token, expiresAt, "/v1/projects/" + project + "/events?token=" + token);
    }

    public TenantLimits getLimits(Credential credential, String tenant) {
        return quotas.of(credential.managed(ProjectRef.checkName(tenant)))
                .map(quota -> new TenantLimits(
                        quota.sandboxes(), quota.projects(), quota.storedBytes(), quota.waitingBuilds()))
                .orElseThrow(() -> new Refusal(
                        Refusal.Code.NOT_FOUND, "There is no tenant " + tenant + ". Its first key makes it."));
    }

    public TenantLimits setLimits(Credential credential, String tenant, TenantLimits limits) {
        if (!credential.operator()) {
            throw new Refusal(Refusal.Code.FORBIDDEN, "Only the operator's key can set limits.");
        }
        if (Stream.<@Nullable Number>of(
                        limits.sandboxes(), limits.projects(), limits.storedBytes(), limits.waitingBuilds())
                .anyMatch(limit -> limit != null && limit.longValue() < 0)) {
            throw Refusal.invalid("A limit is 0 or more, or null for the default.");
        }
        quotas.set(
                ProjectRef.checkName(tenant),
                new Quotas.Quota(limits.sandboxes(), limits.projects(), limits.storedBytes(), limits.waitingBuilds()));
        return getLimits(credential, tenant);
    }
}
