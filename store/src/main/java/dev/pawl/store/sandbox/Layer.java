package dev.pawl.store.sandbox;

import dev.pawl.domain.build.Warning;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * E2B snapshots with one set of dependencies installed, for one tenant.
 *
 * @param result null until it is ready
 * @param access to the sandbox that makes it, while there is one
 */
public record Layer(
        String id, State state, @Nullable Result result, SandboxRecord.@Nullable Access access, Instant createdAt) {

    public enum State {
        MAKING,
        READY,
        /** It could not be made. The row keeps each build from trying again. */
        FAILED,
        /** No build starts from it. Its snapshots go when the last sandbox made from them has. */
        RETIRED
    }

    /**
     * @param snapshot for builds with these very dependencies
     * @param inertSnapshot for builds with nearly the same. It was taken before any package's install script ran, so
     *     a package that such a build does not have cannot have touched it.
     * @param lockfile the one that the install left
     * @param locked whether the install was given a lockfile
     */
    public record Result(
            String snapshot,
            @Nullable String inertSnapshot,
            String lockfile,
            boolean locked,
            Map<String, String> direct,
            Set<String> packages,
            List<Warning> warnings) {}
}
