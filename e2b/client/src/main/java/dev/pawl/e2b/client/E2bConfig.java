package dev.pawl.e2b.client;

import java.util.Map;
import java.util.Optional;
import okhttp3.HttpUrl;
import org.jspecify.annotations.Nullable;

/**
 * Where E2B is and how to sign in.
 *
 * @param sandboxUrl replaces the address of every sandbox's agent (files and commands)
 * @param proxyUrl receives the traffic for every sandbox's ports, routed by the Host header
 */
public record E2bConfig(
        String apiKey,
        String domain,
        HttpUrl apiUrl,
        @Nullable HttpUrl sandboxUrl,
        @Nullable HttpUrl proxyUrl) {
    public E2bConfig {
        // OkHttp would refuse such a header too, but would quote the key while doing so.
        if (!apiKey.matches("\\p{Graph}+")) {
            throw new IllegalArgumentException("E2B_API_KEY must be printable ASCII with no spaces");
        }
    }

    /** Reads E2B_API_KEY, E2B_DOMAIN, E2B_API_URL, E2B_SANDBOX_URL and E2B_PROXY_URL. Blank means unset. */
    public static E2bConfig fromEnvironment(Map<String, String> environment) {
        String apiKey = value(environment, "E2B_API_KEY")
                .orElseThrow(() -> new IllegalArgumentException("E2B_API_KEY is not set"));
        String domain = value(environment, "E2B_DOMAIN").orElse("e2b.app");
        HttpUrl defaultApiUrl = HttpUrl.parse("https://api." + domain);
        if (defaultApiUrl == null || domain.contains("/")) {
            throw new IllegalArgumentException("E2B_DOMAIN must be a domain name, such as e2b.app");
        }
        return new E2bConfig(
                apiKey,
                domain,
                url(environment, "E2B_API_URL").orElse(defaultApiUrl),
                url(environment, "E2B_SANDBOX_URL").orElse(null),
                url(environment, "E2B_PROXY_URL").orElse(null));
    }

    private static Optional<String> value(Map<String, String> environment, String name) {
        return Optional.ofNullable(environment.get(name)).map(String::strip).filter(value -> !value.isEmpty());
    }

    private static Optional<HttpUrl> url(Map<String, String> environment, String name) {
        return value(environment, name).map(value -> {
            HttpUrl url = HttpUrl.parse(value);
            if (url == null) {
                throw new IllegalArgumentException(name + " must be an http or https URL");
            }
            return url;
        });
    }

    @Override
    public String toString() {
        return "E2bConfig[domain=" + domain + ", apiUrl=" + apiUrl.redact() + "]";
    }
}
