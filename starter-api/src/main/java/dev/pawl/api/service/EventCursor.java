package dev.pawl.api.service;

import dev.pawl.domain.BuildStatus;
import dev.pawl.domain.Project;
import dev.pawl.store.Event;
import dev.pawl.store.Store;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.json.JsonMapper;

/** A reader's place in the events of a project, or of one build. For one thread at a time. */
public final class EventCursor implements Cursor {
    private static final int BATCH = 200;

    private final Store store;
    private final String projectId;
    private final @Nullable Integer version;
    private long position;
    private boolean ended;

    EventCursor(Store store, String projectId, @Nullable Integer version, long position) {
        this.store = store;
        this.projectId = projectId;
        this.version = version;
        this.position = position;
    }

    @Override
    public String projectId() {
        return projectId;
    }

    @Override
    public long position() {
        return position;
    }

    /** Whether nothing more will come: the build's verdict was read, or the project is gone. */
    @Override
    public boolean hasEnded() {
        return ended;
    }

    @Override
    public List<Event> next() {
        if (ended) {
            return List.of();
        }
        // Read before the events: a verdict commits with its event, so none can slip in between.
        boolean over = isOver();
        List<Event> events = new ArrayList<>();
        for (Event event : store.events().after(projectId, position, version, null, BATCH)) {
            events.add(event);
            position = event.id();
            if (version != null && isVerdict(event)) {
                ended = true;
                return List.copyOf(events);
            }
        }
        ended = over && events.isEmpty();
        return List.copyOf(events);
    }

    private boolean isOver() {
        return store.projects().byId(projectId).map(Project::deleted).orElse(true)
                || (version != null
                        && store.builds()
                                .get(projectId, version)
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
}
