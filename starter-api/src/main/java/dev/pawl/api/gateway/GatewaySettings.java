package dev.pawl.api.gateway;

import java.util.Locale;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.bind.DefaultValue;

/**
 * Where the gateway listens, and how visitors reach it.
 *
 * @param port 0 takes a free one
 * @param domain each preview is a name directly beneath it
 * @param publicPort the port in preview URLs; by default {@code port} for http, and 443 for https
 * @param tenantRequestsPerMinute for all of a tenant's previews. E2B takes 40,000 from one address, builds included.
 */
public record GatewaySettings(
        @DefaultValue("127.0.0.1") String address,
        @DefaultValue("8081") int port,
        @DefaultValue("localhost") String domain,
        @DefaultValue("http") String publicScheme,
        @Nullable Integer publicPort,
        @DefaultValue("12000") int previewRequestsPerMinute,
        @DefaultValue("24000") int tenantRequestsPerMinute) {
    public GatewaySettings {
        domain = domain.toLowerCase(Locale.ROOT);
        if (!domain.matches("[a-z0-9][a-z0-9.-]*")) {
            throw new IllegalArgumentException("pawl.gateway.domain must be a domain name, with no scheme or port");
        }
        if (previewRequestsPerMinute < 1 || tenantRequestsPerMinute < 1) {
            throw new IllegalArgumentException("Each of pawl.gateway.*-requests-per-minute must be at least 1");
        }
        if (!publicScheme.equals("http") && !publicScheme.equals("https")) {
            throw new IllegalArgumentException("pawl.gateway.public-scheme must be http or https");
        }
    }

    String previewUrl(String label, int listeningPort) {
        boolean secure = publicScheme.equals("https");
        int shown = Objects.requireNonNullElse(publicPort, secure ? 443 : listeningPort);
        return publicScheme + "://" + label + "." + domain + (shown == (secure ? 443 : 80) ? "" : ":" + shown);
    }
}
