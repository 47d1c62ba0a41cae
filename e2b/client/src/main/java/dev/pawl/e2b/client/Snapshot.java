package dev.pawl.e2b.client;

import dev.pawl.e2b.client.internal.Json;
import java.util.List;
import tools.jackson.databind.JsonNode;

/**
 * A saved sandbox, memory included.
 *
 * @param id creates sandboxes when used as a template
 * @param names of the form {@code team/name:tag}
 */
public record Snapshot(String id, List<String> names) {
    static Snapshot parse(JsonNode json) {
        return new Snapshot(Json.required(json, "snapshotID"), Json.strings(json.path("names")));
    }
}
