package dev.pawl.cli.api;

import java.util.function.Consumer;
import tools.jackson.databind.JsonNode;

/** Reads a listing that the API gives in pages. */
public final class Pages {
    private static final int LARGEST = 1000;

    private Pages() {}

    /**
     * @param field holds a page's rows
     * @param cursor the parameter that takes a page's {@code next}
     */
    public static void read(
            ApiClient api, Route route, String field, String cursor, long limit, Consumer<JsonNode> rows) {
        String next = null;
        long left = limit;
        do {
            JsonNode page = api.get(route.with("limit", Math.min(left, LARGEST)).with(cursor, next));
            page.path(field).forEach(rows);
            left -= page.path(field).size();
            next = page.hasNonNull("next") ? page.path("next").asString() : null;
        } while (next != null && left > 0);
    }
}
