package dev.pawl.api.gateway;

import io.vertx.core.http.HttpMethod;
import io.vertx.core.http.HttpServerRequest;
import java.util.List;
import java.util.Objects;
import java.util.regex.Pattern;

/**
 * Tells a visit from what a forgotten tab does by itself, which must neither keep a project awake nor wake it.
 *
 * <p>No header tells a page's polling from a click, so a page's own requests never count. Pawl's script in the page
 * reports real input instead.
 */
final class VisitFilter {
    /** The button on the page of a sleeping preview sends it. */
    static final String WAKE_HEADER = "X-Pawl-Wake";

    private static final String INPUT_PATH = "/__pawl/report/input";
    private static final Pattern SOCKET_PATH =
            Pattern.compile("/_next/(?:webpack-)?hmr|/__webpack_hmr|/socket\\.io(?:/|$)|/sockjs-node(?:/|$)");

    private VisitFilter() {}

    /** A person who opens or uses a page counts, and so does a program that calls the app. */
    static boolean countsAsVisit(HttpServerRequest request) {
        if (isUpgrade(request) || isPing(request) || isReconnect(request)) {
            return false;
        }
        return request.headers().contains(WAKE_HEADER)
                || request.path().equals(INPUT_PATH)
                || (isNavigation(request) ? !isSelfMade(request) : !isFromAPage(request));
    }

    /** Whether a click may have made it, and so word of that click may be on its way. */
    static boolean mayFollowInput(HttpServerRequest request) {
        return isFromAPage(request) && !isUpgrade(request) && !isPing(request) && !isReconnect(request);
    }

    private static boolean isFromAPage(HttpServerRequest request) {
        return request.headers().contains("Sec-Fetch-Site") || request.headers().contains("Referer");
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
