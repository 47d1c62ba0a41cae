package dev.pawl.e2b.client.internal;

import dev.pawl.e2b.client.E2bConfig;
import dev.pawl.e2b.client.E2bException;
import dev.pawl.e2b.client.E2bException.Kind;
import dev.pawl.e2b.client.internal.Transport.Delivery;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import okhttp3.HttpUrl;
import okhttp3.Request;
import okhttp3.Response;
import tools.jackson.databind.JsonNode;

/** Requests to E2B's API: addresses, the key, paging and the choice of version. */
public final class ControlPlane {
    public static final String API_KEY = "X-API-Key";

    /** What a deployment's router says of a route that it lacks, before any handler runs. */
    private static final Pattern NO_SUCH_ROUTE =
            Pattern.compile("no matching operation|method not allowed|404 page not found");

    private final E2bConfig config;
    private final Transport transport;

    public ControlPlane(E2bConfig config, Transport transport) {
        this.config = config;
        this.transport = transport;
    }

    public HttpUrl.Builder url(String... segments) {
        HttpUrl.Builder url = config.apiUrl().newBuilder();
        for (String segment : segments) {
            if (segment.matches("\\.{0,2}")) {
                throw new E2bException(Kind.INVALID, "'" + segment + "' is not an id");
            }
            url.addPathSegment(segment);
        }
        return url;
    }

    public Request.Builder request(String... segments) {
        return request(url(segments));
    }

    public Request.Builder request(HttpUrl.Builder url) {
        return new Request.Builder()
                .url(url.build())
                .tag(Route.class, Route.ofApi(config.apiUrl(), url.build()))
                .header(API_KEY, config.apiKey());
    }

    public <T> T send(Request.Builder request, Delivery delivery, Transport.Reader<T> reader) {
        return transport.send(request.build(), delivery, Transport.REQUEST_LIMIT, reader);
    }

    /** False if there was nothing to delete. */
    public boolean delete(String... segments) {
        try {
            return send(request(segments).delete(), Delivery.IDEMPOTENT, Response::isSuccessful);
        } catch (E2bException e) {
            if (e.kind() == Kind.NOT_FOUND) {
                return false;
            }
            throw e;
        }
    }

    public <T> List<T> allPages(HttpUrl.Builder url, Function<JsonNode, T> parser) {
        List<T> items = new ArrayList<>();
        Set<String> seenTokens = new HashSet<>();
        while (true) {
            String next = send(request(url), Delivery.IDEMPOTENT, response -> {
                Transport.readJson(response).forEach(item -> items.add(parser.apply(item)));
                return Objects.requireNonNullElse(response.header("X-Next-Token"), "");
            });
            if (next.isEmpty()) {
                return items;
            }
            if (!seenTokens.add(next)) {
                throw new E2bException(Kind.UNAVAILABLE, "E2B's listing returned to an earlier page");
            }
            url.setQueryParameter("nextToken", next);
        }
    }

    /**
     * A call with two versions. Only v2 honours idempotency keys, and v1 is deprecated, but older deployments have only
     * v1. So v2 goes first, and v1 takes over for good once the router refuses v2, which proves that nothing was done.
     */
    public static final class Versioned {
        private volatile boolean onlyV1;

        public <T> T call(Supplier<T> v2, Supplier<T> v1) {
            if (onlyV1) {
                return v1.get();
            }
            try {
                return v2.get();
            } catch (E2bException e) {
                if (!lacksRoute(e)) {
                    throw e;
                }
            }
            T result = v1.get();
            onlyV1 = true;
            return result;
        }

        private static boolean lacksRoute(E2bException e) {
            return e.status() == 405
                    || ((e.status() == 400 || e.status() == 404)
                            && NO_SUCH_ROUTE
                                    .matcher(String.valueOf(e.getMessage()))
                                    .find());
        }
    }
}
