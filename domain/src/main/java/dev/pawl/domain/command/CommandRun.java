package dev.pawl.domain.command;

import dev.pawl.domain.build.BuildError;
import dev.pawl.domain.build.Warning;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A command, and what came of it.
 *
 * @param sandbox the key of the one sandbox that may run it, once it has begun
 * @param outputOffset how many bytes of its record in the sandbox are stored
 * @param exit known a moment before the command ends, since its files are saved in between
 * @param version the version that its changes to the source made
 * @param conflicts the paths that it changed and that were also edited meanwhile
 */
public record CommandRun(
        int id,
        CommandStatus status,
        @Nullable String sandbox,
        boolean cancelRequested,
        long outputOffset,
        @Nullable Exit exit,
        @Nullable Integer version,
        List<String> conflicts,
        List<Warning> warnings,
        @Nullable BuildError error,
        Instant createdAt,
        @Nullable Instant startedAt,
        @Nullable Instant endedAt) {

    /** @param code 128 plus the signal's number, if one ended it */
    public record Exit(CommandStatus status, int code, long durationMs) {}
}
