package dev.pawl.core.project;

import dev.pawl.core.Cursor;
import dev.pawl.core.ProjectLookup;
import dev.pawl.domain.build.BuildStatus;
import dev.pawl.domain.project.Project;
import dev.pawl.store.build.Builds;
import dev.pawl.store.project.Event;
import dev.pawl.store.project.Events;
import dev.pawl.store.project.Projects;
import jakarta.inject.Named;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** A project's events and logs. */
@Named
public record EventService(Events events, Projects projects, Builds builds, ProjectLookup lookups) {
    private static final int BATCH = 200;

    /** Starts after {@code lastEventId}. With none, a build is read from its start, and a project from now. */
    public Cursor follow(String tenant, String name, @Nullable String version, @Nullable Long lastEventId) {
        Project project = lookups.project(tenant, name);
        Integer number = number(project, version);
        long newest = events.lastId(project.id());
        long fromNow = number == null ? newest : 0;
        // A later id than the newest is from a deleted project of this name, so all of this one is unread.
        long start = lastEventId == null ? fromNow : lastEventId > newest ? 0 : lastEventId;
        return new Cursor(project.id(), start, position -> eventsAfter(project.id(), number, position));
    }

    /** A build's events end with its verdict, and a project's when it is gone. */
    private Cursor.Batch eventsAfter(String projectId, @Nullable Integer version, long position) {
        // Read before the events: a verdict commits with its event, so none can slip in between.
        boolean over = isOver(projectId, version);
        List<Event> batch = events.after(projectId, position, version, null, BATCH);
        int before = (int) batch.stream()
                .takeWhile(event -> version == null || !isVerdict(event))
                .count();
        return before < batch.size()
                ? new Cursor.Batch(batch.subList(0, before + 1), true)
                : new Cursor.Batch(batch, over && batch.isEmpty());
    }

    private boolean isOver(String projectId, @Nullable Integer version) {
        return projects.present(projectId).isEmpty()
                || (version != null
                        && builds.get(projectId, version)
                                .map(build -> build.status().hasEnded())
                                .orElse(true));
    }

    private static boolean isVerdict(Event event) {
        return event.type() == Event.Type.BUILD
                && BuildStatus.valueOf(JsonMapper.shared()
                                .readTree(event.data())
                                .path("status")
                                .asString()
                                .toUpperCase(Locale.ROOT))
                        .hasEnded();
    }

    public LogPage logs(String tenant, String name, @Nullable String version, long after, int limit) {
        Project project = lookups.project(tenant, name);
        Integer number = number(project, version);
        return logPage(
                ProjectLookup.page(limit, rows -> events.after(project.id(), after, number, Event.Type.LOG, rows)));
    }

    /** The log backwards: newest first. */
    public LogPage latestLogs(String tenant, String name, @Nullable String version, long before, int limit) {
        Project project = lookups.project(tenant, name);
        Integer number = number(project, version);
        return logPage(
                ProjectLookup.page(limit, rows -> events.before(project.id(), before, number, Event.Type.LOG, rows)));
    }

    private static LogPage logPage(ProjectLookup.Page<Event> page) {
        return new LogPage(
                page.rows().stream().map(EventService::line).toList(),
                page.continuesAfter().map(Event::id).orElse(null));
    }

    private static @Nullable Integer number(Project project, @Nullable String version) {
        return version == null ? null : ProjectLookup.version(project, version);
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
