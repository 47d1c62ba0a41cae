package dev.pawl.domain.command;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * A file that was found in the workspace's display folder, or the workspace's side of a conflict.
 *
 * @param command the command that left it, if one did
 * @param path relative to the display folder; for a conflict, to the project's root
 */
public record Artifact(int id, @Nullable Integer command, String path, Status status, long size, Instant createdAt) {
    public static final long MAX_TOTAL_BYTES = 512L << 20;

    /** A file that is not stored stays in the workspace. */
    public enum Status {
        STORED,
        CONFLICT,
        TOO_LARGE,
        /** The project's artifacts have reached their limit. */
        NO_ROOM,
        /** It is a link or a special file, or may not be read. */
        UNREADABLE;

        public boolean hasContent() {
            return this == STORED || this == CONFLICT;
        }
    }
}
