package dev.pawl.api.service;

import dev.pawl.store.Event;
import java.util.List;

/** A reader's place in a stream of events about one project. For one thread at a time. */
public interface Cursor {
    String projectId();

    /** The id of the last event that was read or passed over. */
    long position();

    /** Whether nothing more will come. */
    boolean hasEnded();

    /** The next few events, if there are any yet. */
    List<Event> next();
}
