package dev.pawl.api;

import dev.pawl.api.gateway.GatewaySettings;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;

/**
 * The API's own settings.
 *
 * @param apiKey a key of the default tenant on this node, unless it is blank
 * @param adminKey the operator's key, unless it is blank
 * @param temporalUiUrl where builds link to, unless it is blank
 */
@ConfigurationProperties("pawl")
public record ApiProperties(
        @DefaultValue("") String apiKey,
        @DefaultValue("") String adminKey,
        @DefaultValue("") String temporalUiUrl,
        @DefaultValue GatewaySettings gateway) {
    @Override
    public String toString() {
        return "ApiProperties[temporalUiUrl=" + temporalUiUrl + ", gateway=" + gateway + "]";
    }
}
