package dev.pawl.api.gateway;

import io.vertx.core.http.HttpMethod;
import io.vertx.core.http.HttpServerRequest;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Pattern;

/**
 * Tells a visit from what a forgotten tab does by itself, which must neither keep a project awake nor wake it.
 *
 * <p>Sockets, pings and a page that reloads itself never count. No header tells a page's polling from a click, but
 * polling repeats itself. So a page's request counts only while it is new since a person last opened a page, and all a
 * tab can ever add is bounded.
 */
final class VisitFilter {
    /** The button on the page of a sleeping preview sends it. */
    static final String WAKE_HEADER = "X-Pawl-Wake";

    private static final int COUNTED_READS = 1;
    private static final int COUNTED_WRITES = 20;
    private static final int MAX_PATHS = 2000;
    private static final Pattern SOCKET_PATH =
            Pattern.compile("/_next/(?:webpack-)?hmr|/__webpack_hmr|/socket\\.io(?:/|$)|/sockjs-node(?:/|$)");

    private final Map<Integer, Integer> repeats = new HashMap<>();

    synchronized boolean countsAsVisit(HttpServerRequest request) {
        if (isUpgrade(request) || isPing(request) || isReconnect(request)) {
            return false;
        }
        if (request.headers().contains(WAKE_HEADER) || (isNavigation(request) && !isSelfMade(request))) {
            repeats.clear();
            return true;
        }
        boolean fromPage = request.headers().contains("Sec-Fetch-Site")
                || request.headers().contains("Referer");
        return !isNavigation(request) && (!fromPage || isNew(request));
    }

    private boolean isNew(HttpServerRequest request) {
        int allowed = isRead(request) ? COUNTED_READS : COUNTED_WRITES;
        return repeats.size() < MAX_PATHS
                && repeats.merge(
                                Objects.hash(request.method().name(), request.path()),
                                1,
                                (seen, one) -> Math.min(seen, allowed) + one)
                        <= allowed;
    }

    /** Browsers send Sec-Fetch headers only to https and localhost. Elsewhere, a page that reloads itself is its own referrer. */
    private static boolean isSelfMade(HttpServerRequest request) {
        if (request.headers().contains("Sec-Fetch-Site")) {
            return header(request, "Sec-Fetch-Site").equals("same-origin")
                    && !request.headers().contains("Sec-Fetch-User");
        }
        return header(request, "Referer").endsWith("://" + header(request, "Host") + request.uri());
    }

    static boolean isNavigation(HttpServerRequest request) {
        return request.headers().contains("Sec-Fetch-Site")
                ? header(request, "Sec-Fetch-Mode").equals("navigate")
                : header(request, "Accept").startsWith("text/html");
    }

    static boolean isUpgrade(HttpServerRequest request) {
        return request.method().equals(HttpMethod.GET)
                && header(request, "Upgrade").equalsIgnoreCase("websocket");
    }

    static boolean isPing(HttpServerRequest request) {
        return header(request, "Accept").equals("text/x-vite-ping")
                || request.path().endsWith("/__vite_ping");
    }

    static boolean isRead(HttpServerRequest request) {
        return List.of(HttpMethod.GET, HttpMethod.HEAD, HttpMethod.OPTIONS).contains(request.method());
    }

    private static boolean isReconnect(HttpServerRequest request) {
        return (isRead(request) && header(request, "Accept").equals("text/event-stream"))
                || SOCKET_PATH.matcher(request.path()).find();
    }

    private static String header(HttpServerRequest request, String name) {
        return Objects.requireNonNullElse(request.getHeader(name), "");
    }
}
