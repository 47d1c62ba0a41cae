package dev.pawl.e2b.local.jail;

import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * A sandbox's /home/user and /tmp.
 *
 * @param changes holds {@code home} and {@code tmp}
 * @param base a snapshot's files, which show through wherever {@code changes} has none
 */
public record Disk(Path changes, @Nullable Path base) {}
