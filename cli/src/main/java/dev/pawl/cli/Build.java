package dev.pawl.cli;

import com.fasterxml.jackson.annotation.JsonProperty;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** The parts of the API's build that the CLI shows. */
record Build(
        String project,
        long version,
        String status,
        @Nullable Long liveVersion,
        @Nullable Long supersededBy,
        @Nullable String previewUrl,
        @Nullable String workflowUrl,
        List<Step> steps,
        @Nullable Failure error,
        List<Warning> warnings) {

    Build {
        steps = Objects.requireNonNullElse(steps, List.of());
        warnings = Objects.requireNonNullElse(warnings, List.of());
    }

    static Build of(JsonNode json) {
        return Json.MAPPER.treeToValue(json, Build.class);
    }

    boolean hasEnded() {
        return !status.equals("queued") && !status.equals("running");
    }

    boolean isReady() {
        return status.equals("ready");
    }

    record Step(
            String name,
            String status,
            int attempts,
            @Nullable Long durationMs,
            @Nullable String reason) {}

    record Failure(
            String code,
            String blame,
            String message,
            @Nullable String file,
            @Nullable Integer line,
            @JsonProperty("package") @Nullable String packageName,
            @Nullable String logTail) {

        static Failure of(JsonNode json) {
            return Json.MAPPER.treeToValue(json, Failure.class);
        }
    }

    record Warning(String code, String message) {}
}
