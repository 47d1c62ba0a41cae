package dev.pawl.core;

import dev.pawl.store.project.Event;
import java.io.IOException;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.function.LongFunction;

/** A reader's place in a stream of events about one project. For one thread at a time. */
public final class Cursor {
    /** @param last whether nothing will come after these events */
    public record Batch(List<Event> events, boolean last) {}

    public interface Reader {
        /** False if it has no room for the event now. */
        boolean take(Event event) throws IOException;
    }

    private final String projectId;
    private final LongFunction<Batch> after;
    private long position;
    private boolean ended;

    public Cursor(String projectId, long position, LongFunction<Batch> after) {
        this.projectId = projectId;
        this.position = position;
        this.after = after;
    }

    /** The same events, which end as soon as the reader is no longer allowed them. */
    public Cursor onlyWhile(BooleanSupplier allowed) {
        return new Cursor(
                projectId, position, from -> allowed.getAsBoolean() ? after.apply(from) : new Batch(List.of(), true));
    }

    public String projectId() {
        return projectId;
    }

    /** The id of the last event that was read or passed over. */
    public long position() {
        return position;
    }

    public boolean hasEnded() {
        return ended;
    }

    /** Offers the next few events, if there are any yet. Those that the reader does not take are read again. */
    public void next(Reader reader) throws IOException {
        Batch batch = ended ? new Batch(List.of(), true) : after.apply(position);
        for (Event event : batch.events()) {
            if (!reader.take(event)) {
                return;
            }
            position = event.id();
        }
        ended = batch.last();
    }
}
