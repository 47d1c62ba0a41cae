package dev.pawl.e2b.client.internal;

import java.util.Set;
import java.util.stream.Collectors;
import okhttp3.HttpUrl;
import okhttp3.Request;

/** Tags a request to the API or to envd with its path, less anything that varies. */
public record Route(String path) {
    private static final Set<String> API_WORDS = Set.of(
            "v2",
            "sandboxes",
            "connect",
            "timeout",
            "pause",
            "snapshots",
            "templates",
            "v3",
            "aliases",
            "builds",
            "files",
            "status");

    public static Route ofApi(HttpUrl base, HttpUrl url) {
        return new Route(url.pathSegments().stream()
                .skip(depth(base))
                .map(segment -> API_WORDS.contains(segment) ? segment : "{id}")
                .collect(Collectors.joining("/", "/", "")));
    }

    static Route ofEnvd(HttpUrl base, HttpUrl url) {
        return new Route(url.pathSegments().stream().skip(depth(base)).collect(Collectors.joining("/", "/", "")));
    }

    /** A request with no tag is for a port, where the caller chooses the method and the path. */
    static String operation(Request request) {
        Route route = request.tag(Route.class);
        return route == null ? "port" : request.method() + " " + route.path;
    }

    private static long depth(HttpUrl base) {
        return base.pathSegments().stream()
                .filter(segment -> !segment.isEmpty())
                .count();
    }
}
