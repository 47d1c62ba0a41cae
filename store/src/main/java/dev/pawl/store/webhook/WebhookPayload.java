package dev.pawl.store.webhook;

import dev.pawl.domain.OneOf;
import dev.pawl.domain.WireNames;
import dev.pawl.domain.build.Blame;
import dev.pawl.domain.build.BuildError;
import dev.pawl.domain.build.BuildStatus;
import dev.pawl.domain.build.ErrorCode;
import dev.pawl.domain.command.CommandStatus;
import dev.pawl.domain.webhook.WebhookEvent;
import dev.pawl.store.project.Event;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** The body of a webhook. It has no logs and no preview URL: those take a key. */
public record WebhookPayload(String type, Instant timestamp, Data data) {
    public sealed interface Data {}

    public record BuildData(
            String project,
            int version,
            @OneOf(BuildStatus.class) String status,
            @Nullable String message,
            @Nullable Integer liveVersion,
            @Nullable Integer supersededBy,
            @Nullable ErrorSummary error)
            implements Data {}

    public record ErrorSummary(
            ErrorCode code,
            @OneOf(Blame.class) String blame,
            String message,
            @Nullable String file,
            @Nullable Integer line) {
        static @Nullable ErrorSummary of(@Nullable BuildError error) {
            return error == null
                    ? null
                    : new ErrorSummary(
                            error.code(),
                            WireNames.name(error.code().blame()),
                            error.message(),
                            error.file(),
                            error.line());
        }
    }

    public record ProjectData(String project) implements Data {}

    public record NoticeData(String project, Event.Notice code, String message) implements Data {}

    public record CommandData(
            String project,
            int command,
            @OneOf(CommandStatus.class) String status) implements Data {}

    public record VisitorErrorData(
            String project,
            int version,
            String message,
            @Nullable String file,
            @Nullable Integer line,
            String path) implements Data {}

    public record TestData(String webhook) implements Data {}

    public static Class<? extends Data> dataOf(WebhookEvent event) {
        return switch (event) {
            case BUILD_READY, BUILD_FAILED, BUILD_ROLLED_BACK, BUILD_SUPERSEDED, BUILD_CANCELLED, BUILD_STORED ->
                BuildData.class;
            case PROJECT_STARTING, PROJECT_RUNNING, PROJECT_PAUSED, PROJECT_STOPPED, PROJECT_DELETED ->
                ProjectData.class;
            case PROJECT_NOTICE -> NoticeData.class;
            case COMMAND_ENDED -> CommandData.class;
            case VISITOR_ERROR -> VisitorErrorData.class;
            case WEBHOOK_TEST -> TestData.class;
        };
    }
}
