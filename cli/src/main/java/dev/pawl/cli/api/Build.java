package dev.pawl.cli.api;

import com.fasterxml.jackson.annotation.JsonProperty;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** The parts of the API's build that the CLI shows. */
public record Build(
        String project,
        long version,
        String status,
        @Nullable Long liveVersion,
        @Nullable Long supersededBy,
        @Nullable String previewUrl,
        @Nullable String workflowUrl,
        List<Step> steps,
        @Nullable Failure error,
        List<Failure> errors,
        List<Warning> warnings) {

    public Build {
        steps = Objects.requireNonNullElse(steps, List.of());
        errors = Objects.requireNonNullElse(errors, List.of());
        warnings = Objects.requireNonNullElse(warnings, List.of());
    }

    public static Build of(JsonNode json) {
        return Json.MAPPER.treeToValue(json, Build.class);
    }

    public boolean hasEnded() {
        return !status.equals("queued") && !status.equals("running");
    }

    public boolean isReady() {
        return status.equals("ready");
    }

    public record Step(
            String name,
            String status,
            int attempts,
            @Nullable Long durationMs,
            @Nullable String reason) {}

    public record Failure(
            String code,
            String blame,
            String message,
            @Nullable String file,
            @Nullable Integer line,
            @JsonProperty("package") @Nullable String packageName,
            @Nullable String logTail) {

        public static Failure of(JsonNode json) {
            return Json.MAPPER.treeToValue(json, Failure.class);
        }
    }

    public record Warning(String code, String message) {}
}
