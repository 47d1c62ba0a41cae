package dev.pawl.store.project;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.pawl.domain.OneOf;
import dev.pawl.domain.build.BuildStatus;
import dev.pawl.domain.command.CommandStatus;
import dev.pawl.domain.project.ProjectState;
import org.jspecify.annotations.Nullable;

/** The data of each {@link Event.Type}, as the API sends it. */
public sealed interface StreamEvent {
    @JsonInclude(JsonInclude.Include.NON_NULL)
    record Step(
            int version,
            @OneOf(dev.pawl.domain.build.Step.Name.class) String name,
            @OneOf(dev.pawl.domain.build.Step.Status.class) String status,
            int attempts,
            @Nullable Long durationMs,
            @Nullable String reason)
            implements StreamEvent {}

    record Log(int version, @OneOf(Event.LogSource.class) String source, String line) implements StreamEvent {}

    record Build(int version, @OneOf(BuildStatus.class) String status) implements StreamEvent {}

    record Project(@OneOf(ProjectState.class) String state) implements StreamEvent {}

    record Notice(Event.Notice code, String message) implements StreamEvent {}

    record Command(int command, @OneOf(CommandStatus.class) String status) implements StreamEvent {}

    record VisitorError(
            int version,
            String message,
            @Nullable String file,
            @Nullable Integer line,
            String path) implements StreamEvent {}

    /** Only in the stream of one command. */
    record Output(String stdout, String stderr) implements StreamEvent {}
}
