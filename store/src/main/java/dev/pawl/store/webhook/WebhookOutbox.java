package dev.pawl.store.webhook;

import dev.pawl.domain.WireNames;
import dev.pawl.domain.build.BuildError;
import dev.pawl.domain.build.BuildStatus;
import dev.pawl.domain.command.CommandStatus;
import dev.pawl.domain.project.VisitorError;
import dev.pawl.domain.webhook.WebhookEvent;
import dev.pawl.store.database.Database;
import dev.pawl.store.database.Rows;
import dev.pawl.store.database.StoredJson;
import dev.pawl.store.project.Event;
import java.util.List;
import java.util.function.Function;

/** Records an event's deliveries. Each call belongs in the transaction that records the event. */
public final class WebhookOutbox {
    private record Listener(String webhook, List<WebhookEvent> events, String projectName) {}

    private final Database database;
    private final Deliveries deliveries;

    public WebhookOutbox(Database database) {
        this.database = database;
        this.deliveries = new Deliveries(database);
    }

    public void build(String projectId, int version, BuildStatus status) {
        if (status.hasEnded()) {
            tell(projectId, WebhookEvent.of(status), name -> verdict(projectId, name, version, status));
        }
    }

    public void command(String projectId, int command, CommandStatus status) {
        if (status.hasEnded()) {
            tell(
                    projectId,
                    WebhookEvent.COMMAND_ENDED,
                    name -> new WebhookPayload.CommandData(name, command, WireNames.name(status)));
        }
    }

    public void project(String projectId, WebhookEvent event) {
        tell(projectId, event, WebhookPayload.ProjectData::new);
    }

    public void notice(String projectId, Event.Notice code, String message) {
        tell(projectId, WebhookEvent.PROJECT_NOTICE, name -> new WebhookPayload.NoticeData(name, code, message));
    }

    public void visitorError(String projectId, VisitorError error) {
        tell(
                projectId,
                WebhookEvent.VISITOR_ERROR,
                name -> new WebhookPayload.VisitorErrorData(
                        name, error.version(), error.message(), error.file(), error.line(), error.path()));
    }

    /** A deleted project is silent, since its name may belong to another by now. */
    private void tell(String projectId, WebhookEvent event, Function<String, WebhookPayload.Data> dataForName) {
        List<Listener> listeners = database.read(handle -> handle.select("""
                        select w.id, w.events, p.name from projects p join webhooks w on w.tenant = p.tenant
                        where p.id = ? and not p.deleted and w.enabled""", projectId)
                .map((row, context) -> new Listener(
                        row.getString("id"),
                        StoredJson.readList(row.getString("events"), WebhookEvent.class),
                        row.getString("name")))
                .list());
        for (Listener listener : listeners) {
            if (listener.events().isEmpty() || listener.events().contains(event)) {
                deliveries.add(listener.webhook(), event, dataForName.apply(listener.projectName()));
            }
        }
    }

    private WebhookPayload.BuildData verdict(String projectId, String name, int version, BuildStatus status) {
        return database.read(handle -> handle.select("""
                        select b.message, b.superseded_by, b.error, p.live_version
                        from builds b join projects p on p.id = b.project
                        where b.project = ? and b.version = ?""", projectId, version)
                .map((row, context) -> new WebhookPayload.BuildData(
                        name,
                        version,
                        WireNames.name(status),
                        row.getString("message"),
                        Rows.integer(row, "live_version"),
                        Rows.integer(row, "superseded_by"),
                        WebhookPayload.ErrorSummary.of(StoredJson.read(row.getString("error"), BuildError.class))))
                .one());
    }
}
