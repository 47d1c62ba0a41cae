package dev.pawl.core.project;

import dev.pawl.domain.OneOf;
import dev.pawl.store.project.Event;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Log lines, oldest first. Pass {@code next} as {@code after} for the following page. */
public record LogPage(List<Line> lines, @Nullable Long next) {
    /** One line, whose {@code id} is that of its event. */
    public record Line(
            long id,
            int version,
            @OneOf(Event.LogSource.class) String source,
            String line,
            Instant at) {}
}
