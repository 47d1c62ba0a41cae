package dev.pawl.cli.api;

import dev.pawl.cli.CliException.Unreachable;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Follows a stream of events through dropped connections and restarts of the API, and passes on each one once. */
public final class EventFeed {
    public static final Duration PATIENCE = Duration.ofMinutes(2);

    private static final Duration PAUSE = Duration.ofMillis(500);

    private final ApiClient api;
    private final Route route;
    private final Duration patience;
    private final Consumer<String> notes;
    private @Nullable String lastEventId;

    /** The feed gives up when the API has not answered for {@code patience}. */
    public EventFeed(ApiClient api, Route route, Duration patience, Consumer<String> notes) {
        this.api = api;
        this.route = route;
        this.patience = patience;
        this.notes = notes;
    }

    public EventFeed after(String eventId) {
        lastEventId = eventId;
        return this;
    }

    /** Each time that the stream ends, {@code outcome} asks the API whether that was all. */
    public <T> T follow(Consumer<Event> listener, Supplier<Optional<T>> outcome) throws InterruptedException {
        Instant lostAt = null;
        while (true) {
            read(listener);
            try {
                Optional<T> result = outcome.get();
                if (result.isPresent()) {
                    return result.get();
                }
                lostAt = null;
            } catch (Unreachable e) {
                if (lostAt == null) {
                    lostAt = Instant.now();
                    notes.accept("Lost the connection to Pawl. Trying again.");
                } else if (Instant.now().isAfter(lostAt.plus(patience))) {
                    throw e;
                }
            }
            Thread.sleep(PAUSE.toMillis());
        }
    }

    private void read(Consumer<Event> listener) {
        try {
            api.stream(route, lastEventId, event -> {
                if (event.id() != null) {
                    lastEventId = event.id();
                }
                listener.accept(event);
            });
        } catch (Unreachable dropped) {
            // However the stream ends, the outcome says whether to open it again.
        }
    }
}
