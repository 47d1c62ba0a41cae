package dev.pawl.domain.project;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * An uncaught error in visitors' browsers. Anybody with the preview's URL can make one up, so its text is untrusted.
 *
 * @param version the one that was live
 * @param path the page on which it was first seen
 */
public record VisitorError(
        int version,
        String message,
        @Nullable String file,
        @Nullable Integer line,
        String path,
        long count,
        Instant firstAt,
        Instant lastAt) {}
