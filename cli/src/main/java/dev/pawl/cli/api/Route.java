package dev.pawl.cli.api;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import okhttp3.HttpUrl;
import org.jspecify.annotations.Nullable;

/** A path beneath the API's /v1, with its query. */
public record Route(List<String> segments, Map<String, String> query) {

    public static Route of(String... segments) {
        return new Route(List.of(segments), Map.of());
    }

    public static Route project(String name, Object... beneath) {
        return of(Stream.concat(Stream.of("projects", name), Stream.of(beneath).map(Object::toString))
                .toArray(String[]::new));
    }

    /** Adds a parameter, unless its value is null. */
    public Route with(String name, @Nullable Object value) {
        if (value == null) {
            return this;
        }
        var wider = new LinkedHashMap<>(query);
        wider.put(name, value.toString());
        return new Route(segments, wider);
    }

    HttpUrl at(HttpUrl api) {
        HttpUrl.Builder url = api.newBuilder().addPathSegment("v1");
        segments.forEach(url::addPathSegment);
        query.forEach(url::addQueryParameter);
        return url.build();
    }
}
