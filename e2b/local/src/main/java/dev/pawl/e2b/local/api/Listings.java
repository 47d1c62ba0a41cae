package dev.pawl.e2b.local.api;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.pawl.e2b.local.ApiError;
import dev.pawl.e2b.local.Sandbox;
import dev.pawl.e2b.local.Sandboxes;
import dev.pawl.e2b.local.Script;
import dev.pawl.e2b.local.Snapshot;
import io.vertx.core.MultiMap;
import java.net.URLDecoder;
import java.time.Instant;
import java.time.format.DateTimeParseException;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/** The paged lists. A page token is the sort key of the last item sent. */
record Listings(Sandboxes sandboxes, Script script) {
    private static final int MAX_PAGE = 100;
    private static final Pattern TOKEN = Pattern.compile("\\d{19}-[a-z0-9]+");

    Reply sandboxes(MultiMap query) {
        Map<String, String> metadata = metadata(requireNonNullElse(query.get("metadata"), ""));
        List<String> states =
                List.of(String.join(",", query.contains("state") ? query.getAll("state") : List.of("running,paused"))
                        .split(","));
        if (!List.of("running", "paused").containsAll(states)) {
            throw new ApiError(400, "state must be running or paused");
        }
        Instant startedAfter = time(query.get("startedAfter"));
        Instant lagging = Instant.now().minus(script.listingLag());
        String template = query.get("template");
        Stream<Sandbox> matches = sandboxes
                .all()
                .filter(each -> each.state() != Sandbox.State.SNAPSHOTTING && !each.createdAt.isAfter(lagging))
                .filter(each ->
                        states.contains(Views.state(each)) && !each.startedAt().isBefore(startedAfter))
                .filter(each -> template == null
                        || template.equals(each.spec.template())
                        || template.equals(Views.templateId(each)))
                .filter(each -> each.spec.metadata().entrySet().containsAll(metadata.entrySet()));
        return page(matches.map(each -> Map.entry(key(each.startedAt(), each.spec.id()), Views.listed(each))), query);
    }

    Reply snapshots(MultiMap query) {
        String sandboxId = query.get("sandboxID");
        String name = query.get("name");
        Stream<Snapshot> matches = sandboxes.snapshots().stream()
                .filter(each -> sandboxId == null || sandboxId.equals(each.sandboxId()))
                .filter(each -> name == null || each.inTemplate(name));
        return page(matches.map(each -> Map.entry(key(each.createdAt(), each.id()), Views.snapshot(each))), query);
    }

    private static Reply page(Stream<Map.Entry<String, ObjectNode>> items, MultiMap query) {
        String size = requireNonNullElse(query.get("limit"), String.valueOf(MAX_PAGE));
        int limit = size.matches("\\d{1,3}") ? Integer.parseInt(size) : 0;
        if (limit < 1 || limit > MAX_PAGE) {
            throw new ApiError(400, "limit must be from 1 to " + MAX_PAGE);
        }
        String after = requireNonNullElse(query.get("nextToken"), "");
        if (!after.isEmpty() && !TOKEN.matcher(after).matches()) {
            throw new ApiError(400, "Invalid next token");
        }
        Comparator<String> order =
                "asc".equals(query.get("order")) ? Comparator.naturalOrder() : Comparator.reverseOrder();
        List<Map.Entry<String, ObjectNode>> rest = items.filter(
                        item -> after.isEmpty() || order.compare(item.getKey(), after) > 0)
                .sorted(Map.Entry.comparingByKey(order))
                .toList();
        return new Reply(
                200,
                rest.stream().limit(limit).map(Map.Entry::getValue).toList(),
                rest.size() > limit ? Map.of("X-Next-Token", rest.get(limit - 1).getKey()) : Map.of());
    }

    private static String key(Instant time, String id) {
        return String.format(Locale.ROOT, "%019d-%s", time.toEpochMilli(), id);
    }

    /** E2B decodes the filter twice more after the query itself. */
    private static Map<String, String> metadata(String filter) {
        Map<String, String> pairs = new HashMap<>();
        for (String pair : filter.isEmpty() ? new String[0] : decode(filter).split("&")) {
            String[] parts = pair.split("=", -1);
            if (parts.length != 2) {
                throw new ApiError(400, "Error parsing metadata: invalid key value pair in query");
            }
            pairs.put(decode(parts[0]), decode(parts[1]));
        }
        return pairs;
    }

    private static String decode(String text) {
        try {
            return URLDecoder.decode(text, UTF_8);
        } catch (IllegalArgumentException e) {
            throw new ApiError(400, "Error parsing metadata: " + e.getMessage());
        }
    }

    private static Instant time(@Nullable String text) {
        try {
            return text == null ? Instant.EPOCH : Instant.parse(text);
        } catch (DateTimeParseException e) {
            throw new ApiError(400, "startedAfter is not a time: " + text);
        }
    }
}
