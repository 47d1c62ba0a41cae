package dev.pawl.domain.build;

import org.jspecify.annotations.Nullable;

/**
 * What a sandbox holds, by its own account.
 *
 * @param oldest with {@code newest}, bounds the versions that its files come from. The two differ only after an
 *     interrupted write, and are 0 in a new sandbox.
 * @param installed the key of the last install that ran to a good end, if none was begun since
 * @param lockfile the lockfile of the last install that was begun, which also tells its installer
 */
public record SandboxMarker(
        int oldest,
        int newest,
        @Nullable String installed,
        @Nullable String lockfile,
        boolean serverRuns) {

    public boolean isWhole() {
        return oldest == newest;
    }
}
