package dev.pawl.e2b.client.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.pawl.e2b.client.E2bException.Kind;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import tools.jackson.databind.JsonNode;

/** Tells the replies of E2B's proxy from those of the app behind it. */
public final class ProxyErrors {
    /** The proxy's replies are shorter than this, so a caller need buffer no more. */
    public static final int MAX_BODY_BYTES = 64 * 1024;

    private static final Set<Integer> STATUSES = Set.of(403, 409, 429, 502);

    /** A browser gets a page instead of JSON. Each is known by its status and heading. */
    private static final Map<String, Kind> PAGES = Map.of(
            "502 Closed Port Error", Kind.PORT_CLOSED,
            "502 Sandbox Not Found", Kind.SANDBOX_NOT_RUNNING,
            "403 Unable to Resume Sandbox", Kind.DENIED,
            "403 Invalid Traffic Access Token", Kind.DENIED,
            "403 Missing Traffic Access Token", Kind.DENIED,
            "409 Sandbox Still Transitioning", Kind.CONFLICT,
            "429 Too Many Connections", Kind.RATE_LIMIT,
            "429 Sandbox Limit Reached", Kind.CONCURRENCY_LIMIT);

    private static final Pattern HEADING = Pattern.compile("<h1 class=\"error-title\">([^<]{1,40})</h1>");

    private ProxyErrors() {}

    /** Whether a reply with this status is worth passing to {@link #recognize}. */
    public static boolean isPossible(int status) {
        return STATUSES.contains(status);
    }

    /** The proxy's error, or empty if the reply is the app's own. An app can imitate the proxy. */
    public static Optional<Kind> recognize(int status, String body) {
        if (!isPossible(status)) {
            return Optional.empty();
        }
        if (status == 502 && body.strip().equals("Failed to route request to sandbox")) {
            return Optional.of(Kind.UNAVAILABLE);
        }
        JsonNode error = Json.parse(body.getBytes(UTF_8));
        String message = Json.optional(error, "message");
        if (message == null || !error.has("sandboxId") || error.path("code").asInt(0) != status) {
            Matcher heading = HEADING.matcher(body);
            return heading.find() ? Optional.ofNullable(PAGES.get(status + " " + heading.group(1))) : Optional.empty();
        }
        return Optional.of(
                switch (status) {
                    case 403 -> Kind.DENIED;
                    case 409 -> Kind.CONFLICT;
                    case 429 -> error.has("connectionLimit") ? Kind.RATE_LIMIT : Kind.CONCURRENCY_LIMIT;
                    default -> error.has("port") ? Kind.PORT_CLOSED : Kind.SANDBOX_NOT_RUNNING;
                });
    }
}
