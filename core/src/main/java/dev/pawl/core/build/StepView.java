package dev.pawl.core.build;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.pawl.domain.OneOf;
import dev.pawl.domain.WireNames;
import dev.pawl.domain.build.Step;
import org.jspecify.annotations.Nullable;

/** One step of a build. A {@code reason} says why it waits. */
@JsonInclude(JsonInclude.Include.NON_NULL)
public record StepView(
        @OneOf(Step.Name.class) String name,
        @OneOf(Step.Status.class) String status,
        int attempts,
        @Nullable Long durationMs,
        @Nullable String reason) {
    public static StepView of(Step step) {
        return new StepView(
                WireNames.name(step.name()),
                WireNames.name(step.status()),
                step.attempts(),
                step.durationMs(),
                step.reason());
    }
}
