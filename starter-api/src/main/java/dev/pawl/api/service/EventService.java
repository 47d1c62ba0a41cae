package dev.pawl.api.service;

import dev.pawl.api.model.LogPage;
import dev.pawl.domain.Project;
import dev.pawl.store.Event;
import dev.pawl.store.Store;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** A project's events and logs. */
public final class EventService {
    private final Store store;
    private final Lookups lookups;

    public EventService(Store store) {
        this.store = store;
        this.lookups = new Lookups(store);
    }

    /** Starts after {@code lastEventId}. With none, a build is read from its start, and a project from now. */
    public EventCursor follow(String tenant, String name, @Nullable String version, @Nullable Long lastEventId) {
        Project project = lookups.project(tenant, name);
        Integer number = number(project, version);
        long newest = store.events().lastId(project.id());
        if (lastEventId == null) {
            return new EventCursor(store, project.id(), number, number == null ? newest : 0);
        }
        // A later id than the newest is from a deleted project of this name, so all of this one is unread.
        return new EventCursor(store, project.id(), number, lastEventId > newest ? 0 : lastEventId);
    }

    public LogPage logs(String tenant, String name, @Nullable String version, long after, int limit) {
        Project project = lookups.project(tenant, name);
        Integer number = number(project, version);
        return logPage(
                Lookups.page(limit, rows -> store.events().after(project.id(), after, number, Event.Type.LOG, rows)));
    }

    /** The log backwards: newest first. */
    public LogPage latestLogs(String tenant, String name, @Nullable String version, long before, int limit) {
        Project project = lookups.project(tenant, name);
        Integer number = number(project, version);
        return logPage(
                Lookups.page(limit, rows -> store.events().before(project.id(), before, number, Event.Type.LOG, rows)));
    }

    private static LogPage logPage(Lookups.Page<Event> page) {
        return new LogPage(
                page.rows().stream().map(EventService::line).toList(),
                page.continuesAfter().map(Event::id).orElse(null));
    }

    private static @Nullable Integer number(Project project, @Nullable String version) {
        return version == null ? null : Lookups.version(project, version);
    }

    private static LogPage.Line line(Event event) {
        JsonNode data = JsonMapper.shared().readTree(event.data());
        return new LogPage.Line(
                event.id(),
                data.path("version").asInt(),
                data.path("source").asString(),
                data.path("line").asString(),
                event.at());
    }
}
