package dev.pawl.store.command;

import dev.pawl.domain.build.BuildError;
import dev.pawl.domain.project.Wish;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * A project's workspace, as the store has it.
 *
 * @param wishNumber counts wishes, so that finishing one cannot clear a later one
 * @param failedInstall names the sandbox and the dependencies that {@code installError} is about
 * @param unsaved the key of the sandbox that may hold changes that are in no version
 * @param serving the key of the sandbox whose services are started
 * @param tended what those services were last brought up to date with, beside {@code tendedVersion}
 */
public record Workspace(
        @Nullable Wish wish,
        long wishNumber,
        Instant activeAt,
        @Nullable String failedInstall,
        @Nullable BuildError installError,
        @Nullable String unsaved,
        @Nullable String serving,
        @Nullable String tended,
        int tendedVersion,
        Instant tendedAt,
        @Nullable BuildError lastError) {}
