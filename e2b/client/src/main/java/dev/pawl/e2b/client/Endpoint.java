package dev.pawl.e2b.client;

import dev.pawl.e2b.client.E2bException.Kind;
import java.net.URI;
import java.util.Map;
import okhttp3.Request;

/**
 * How to reach one port of a sandbox: connect to {@code baseUrl}, and send {@code host} as Host along with {@code
 * headers}, which hold the secret traffic token.
 */
public record Endpoint(URI baseUrl, String host, Map<String, String> headers) {
    public static final String TRAFFIC_TOKEN = "e2b-traffic-access-token";

    /** Starts a request for {@link Sandbox#send}, for a path with an optional query such as {@code /a?b=c}. */
    public Request.Builder request(String pathAndQuery) {
        if (!pathAndQuery.startsWith("/")) {
            throw new E2bException(Kind.INVALID, "A request's path must start with /");
        }
        return new Request.Builder().url(baseUrl.getScheme() + "://" + baseUrl.getRawAuthority() + pathAndQuery);
    }

    @Override
    public String toString() {
        return "Endpoint[baseUrl=" + baseUrl + ", host=" + host + "]";
    }
}
