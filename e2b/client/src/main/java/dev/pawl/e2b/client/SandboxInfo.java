package dev.pawl.e2b.client;

import dev.pawl.e2b.client.internal.Json;
import java.time.Instant;
import java.util.Map;
import java.util.stream.Collectors;
import tools.jackson.databind.JsonNode;

/**
 * What E2B knows of a sandbox.
 *
 * @param endAt when it expires, or when it was paused
 */
public record SandboxInfo(
        String id,
        String templateId,
        SandboxState state,
        Instant startedAt,
        Instant endAt,
        int cpuCount,
        int memoryMb,
        int diskMb,
        String envdVersion,
        Map<String, String> metadata) {
    static SandboxInfo parse(JsonNode json) {
        return new SandboxInfo(
                Json.required(json, "sandboxID"),
                Json.required(json, "templateID"),
                Json.required(json, "state").equals("paused") ? SandboxState.PAUSED : SandboxState.RUNNING,
                Instant.parse(Json.required(json, "startedAt")),
                Instant.parse(Json.required(json, "endAt")),
                json.path("cpuCount").asInt(0),
                json.path("memoryMB").asInt(0),
                json.path("diskSizeMB").asInt(0),
                json.path("envdVersion").asString(""),
                json.path("metadata")
                        .propertyStream()
                        .collect(Collectors.toUnmodifiableMap(
                                Map.Entry::getKey, entry -> entry.getValue().asString())));
    }
}
