package dev.pawl.store.project;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * Something that happened to a project.
 *
 * @param id counts from 1 within the project, in the order of commits
 * @param data a JSON object, as the API sends it
 */
public record Event(long id, @Nullable Integer version, Type type, String data, Instant at) {

    public enum Type {
        STEP(StreamEvent.Step.class),
        LOG(StreamEvent.Log.class),
        BUILD(StreamEvent.Build.class),
        PROJECT(StreamEvent.Project.class),
        NOTICE(StreamEvent.Notice.class),
        COMMAND(StreamEvent.Command.class),
        VISITOR_ERROR(StreamEvent.VisitorError.class),
        OUTPUT(StreamEvent.Output.class);

        private final Class<? extends StreamEvent> data;

        Type(Class<? extends StreamEvent> data) {
            this.data = data;
        }

        public Class<? extends StreamEvent> data() {
            return data;
        }
    }

    /** The stable codes of notices. */
    public enum Notice {
        SANDBOX_LOST,
        SANDBOX_REBUILT,
        SANDBOX_REPAIRED,
        SANDBOX_RECYCLED,
        SANDBOX_EXPIRED,
        SERVER_CRASHED,
        SERVER_GAVE_UP,
        VERSION_WITHDRAWN,
        DATA_NOT_SAVED,
        DATA_RESET,
        DATA_RESTORED,
        WAKE_FAILED,
        PAUSE_FAILED,
        WAITING_FOR_PLAN,
        PAUSED_TO_MAKE_ROOM,
        PREVIEW_URL_REPLACED,
        WORKSPACE_CONFLICT,
        WORKSPACE_FAILED,
        WORKSPACE_WARNING
    }

    public enum LogSource {
        INSTALL,
        SERVER
    }
}
