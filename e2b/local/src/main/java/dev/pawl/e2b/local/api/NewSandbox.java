package dev.pawl.e2b.local.api;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.pawl.e2b.local.ApiError;
import dev.pawl.e2b.local.SandboxSpec;
import dev.pawl.e2b.local.Tokens;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The body of a create call. */
record NewSandbox(
        @Nullable String templateID,
        @Nullable Integer timeout,
        @Nullable Boolean secure,
        @Nullable Boolean autoPause,
        @Nullable Boolean autoPauseMemory,
        @Nullable AutoResume autoResume,
        @JsonProperty("allow_internet_access") @Nullable Boolean allowInternetAccess,
        @Nullable Network network,
        @Nullable Map<String, String> metadata,
        @Nullable Map<String, String> envVars) {
    record AutoResume(@Nullable Boolean enabled) {}

    record Network(
            @Nullable Boolean allowPublicTraffic,
            @Nullable String maskRequestHost,
            @Nullable List<String> allowOut,
            @Nullable List<String> denyOut) {}

    /** Checks the request and fills in its defaults. */
    SandboxSpec toSpec(boolean version2) {
        if (templateID == null) {
            throw new ApiError(400, "property \"templateID\" is missing");
        }
        Network rules = requireNonNullElse(network, new Network(null, null, null, null));
        boolean secured = version2 || requireNonNullElse(secure, false);
        boolean open = requireNonNullElse(rules.allowPublicTraffic(), true);
        if (!open && !secured) {
            throw new ApiError(
                    400,
                    "You cannot create a sandbox without public access unless you enable secure envd access via 'secure' flag.");
        }
        if (Stream.of(rules.allowOut(), rules.denyOut()).anyMatch(list -> list != null && !list.isEmpty())) {
            throw new ApiError(400, "Local sandboxes do not support allowOut and denyOut. Use allow_internet_access.");
        }
        if (Stream.of(metadata, envVars).anyMatch(map -> map != null && map.containsValue(null))) {
            throw new ApiError(400, "The values of metadata and envVars must be strings");
        }
        return new SandboxSpec(
                Tokens.newId(),
                templateID,
                requireNonNullElse(timeout, version2 ? 300 : 15),
                requireNonNullElse(autoPause, false),
                requireNonNullElse(autoPauseMemory, true),
                autoResume != null && requireNonNullElse(autoResume.enabled(), false),
                requireNonNullElse(allowInternetAccess, true),
                rules.maskRequestHost(),
                secured ? Tokens.random() : null,
                open ? null : Tokens.random(),
                requireNonNullElse(metadata, Map.of()),
                requireNonNullElse(envVars, Map.of()));
    }
}
