package dev.pawl.e2b.client;

import dev.pawl.e2b.client.internal.Json;
import java.util.List;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** A live process that was started through the API. */
public record ProcessInfo(int pid, @Nullable String tag, String program, List<String> args) {
    static ProcessInfo parse(JsonNode json) {
        JsonNode config = json.path("config");
        return new ProcessInfo(
                json.path("pid").asInt(0),
                Json.optional(json, "tag"),
                config.path("cmd").asString(""),
                Json.strings(config.path("args")));
    }
}
