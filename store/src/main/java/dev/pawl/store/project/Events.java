package dev.pawl.store.project;

import dev.pawl.domain.WireNames;
import dev.pawl.domain.build.BuildStatus;
import dev.pawl.domain.build.Step;
import dev.pawl.domain.command.CommandStatus;
import dev.pawl.domain.project.ProjectState;
import dev.pawl.domain.project.VisitorError;
import dev.pawl.domain.webhook.WebhookEvent;
import dev.pawl.store.database.Database;
import dev.pawl.store.database.Rows;
import dev.pawl.store.database.StoredJson;
import dev.pawl.store.webhook.WebhookOutbox;
import java.util.List;
import org.jdbi.v3.core.statement.PreparedBatch;
import org.jspecify.annotations.Nullable;

/** Each project's stream of steps, log lines, verdicts and notices. */
public final class Events {
    private static final int RECENT_NOTICES = 10;

    private final Database database;
    private final WebhookOutbox outbox;

    public Events(Database database) {
        this.database = database;
        this.outbox = new WebhookOutbox(database);
    }

    /** The events after an id, oldest first; only those of one version or type if it is given. */
    public List<Event> after(
            String projectId, long id, @Nullable Integer version, Event.@Nullable Type type, int limit) {
        return page("id > :id", "id", projectId, id, version, type, limit);
    }

    /** The same for the events before an id, newest first. */
    public List<Event> before(
            String projectId, long id, @Nullable Integer version, Event.@Nullable Type type, int limit) {
        return page("id < :id", "id desc", projectId, id, version, type, limit);
    }

    private List<Event> page(
            String range,
            String order,
            String projectId,
            long id,
            @Nullable Integer version,
            Event.@Nullable Type type,
            int limit) {
        String sql = "select * from events where project = :project and " + range
                + (version == null ? "" : " and version = :version")
                + (type == null ? "" : " and type = :type")
                + " order by " + order + " limit :limit";
        return database.read(handle -> handle.createQuery(sql)
                .bind("project", projectId)
                .bind("id", id)
                .bind("version", version)
                .bind("type", type)
                .bind("limit", limit)
                .map((row, context) -> new Event(
                        row.getLong("id"),
                        Rows.integer(row, "version"),
                        Event.Type.valueOf(row.getString("type")),
                        row.getString("data"),
                        Rows.instant(row, "created_at")))
                .list());
    }

    public long lastId(String projectId) {
        return database.read(handle -> handle.select("select last_event from projects where id = ?", projectId)
                .mapTo(long.class)
                .findOne()
                .orElse(0L));
    }

    public void log(String projectId, int version, Event.LogSource source, List<String> lines) {
        append(
                projectId,
                version,
                Event.Type.LOG,
                lines.stream()
                        .map(line -> new StreamEvent.Log(version, WireNames.name(source), line))
                        .toList());
    }

    public void notice(String projectId, Event.Notice code, String message) {
        database.update(projectId, handle -> {
            append(projectId, null, Event.Type.NOTICE, List.of(new StreamEvent.Notice(code, message)));
            outbox.notice(projectId, code, message);
        });
    }

    /** For what a repeated piece of work may find each time. */
    public void noticeUnlessRecent(String projectId, Event.Notice code, String message) {
        if (before(projectId, Long.MAX_VALUE, null, Event.Type.NOTICE, RECENT_NOTICES).stream()
                .noneMatch(event -> message.equals(
                        StoredJson.MAPPER.readTree(event.data()).path("message").asString()))) {
            notice(projectId, code, message);
        }
    }

    public void step(String projectId, int version, Step step) {
        StreamEvent data = new StreamEvent.Step(
                version,
                WireNames.name(step.name()),
                WireNames.name(step.status()),
                step.attempts(),
                step.durationMs(),
                step.reason());
        append(projectId, version, Event.Type.STEP, List.of(data));
    }

    public void build(String projectId, int version, BuildStatus status) {
        append(projectId, version, Event.Type.BUILD, List.of(new StreamEvent.Build(version, WireNames.name(status))));
        outbox.build(projectId, version, status);
    }

    public void command(String projectId, int command, CommandStatus status) {
        append(projectId, null, Event.Type.COMMAND, List.of(new StreamEvent.Command(command, WireNames.name(status))));
        outbox.command(projectId, command, status);
    }

    void visitorError(String projectId, VisitorError error) {
        StreamEvent data = new StreamEvent.VisitorError(
                error.version(), error.message(), error.file(), error.line(), error.path());
        append(projectId, null, Event.Type.VISITOR_ERROR, List.of(data));
        outbox.visitorError(projectId, error);
    }

    void project(String projectId, ProjectState state) {
        append(projectId, null, Event.Type.PROJECT, List.of(new StreamEvent.Project(WireNames.name(state))));
        outbox.project(projectId, WebhookEvent.of(state));
    }

    /** Only webhooks hear of it, since the stream ends with its project. */
    void deleting(String projectId) {
        outbox.project(projectId, WebhookEvent.PROJECT_DELETED);
    }

    private void append(String projectId, @Nullable Integer version, Event.Type type, List<? extends StreamEvent> all) {
        if (all.isEmpty()) {
            return;
        }
        database.update(projectId, handle -> {
            long id = lastId(projectId);
            if (handle.execute("update projects set last_event = ? where id = ?", id + all.size(), projectId) == 0) {
                return;
            }
            PreparedBatch batch = handle.prepareBatch("insert into events values (?, ?, ?, ?, ?, ?)");
            for (StreamEvent data : all) {
                batch.bind(0, projectId)
                        .bind(1, ++id)
                        .bind(2, version)
                        .bind(3, type)
                        .bind(4, StoredJson.write(data))
                        .bind(5, Database.now())
                        .add();
            }
            batch.execute();
        });
    }
}
