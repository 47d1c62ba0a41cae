package dev.pawl.domain.webhook;

import dev.pawl.domain.WireNames;
import dev.pawl.domain.build.BuildStatus;
import dev.pawl.domain.project.ProjectState;

/** What a webhook can tell of. */
public enum WebhookEvent {
    BUILD_READY,
    BUILD_FAILED,
    BUILD_ROLLED_BACK,
    BUILD_SUPERSEDED,
    BUILD_CANCELLED,
    BUILD_STORED,
    PROJECT_STARTING,
    PROJECT_RUNNING,
    PROJECT_PAUSED,
    PROJECT_STOPPED,
    PROJECT_DELETED,
    PROJECT_NOTICE,
    COMMAND_ENDED,
    VISITOR_ERROR,
    WEBHOOK_TEST;

    public static WebhookEvent of(BuildStatus verdict) {
        return valueOf("BUILD_" + verdict.name());
    }

    public static WebhookEvent of(ProjectState state) {
        return valueOf("PROJECT_" + state.name());
    }

    /** As the API spells it, such as build.rolled_back. */
    public String type() {
        return WireNames.name(this).replaceFirst("_", ".");
    }
}
