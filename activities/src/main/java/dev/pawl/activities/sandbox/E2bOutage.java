package dev.pawl.activities.sandbox;

import dev.pawl.domain.build.BuildFailure;
import dev.pawl.domain.build.ErrorCode;
import dev.pawl.e2b.client.E2bException;
import java.util.Set;

/** Tells E2B's passing trouble from a fault of a sandbox or a snapshot. */
public final class E2bOutage {
    /** No node has room, placing took too long, a node is busy with other pauses, or the API is restarting. */
    private static final Set<Integer> STATUSES = Set.of(502, 503, 504);

    private E2bOutage() {}

    static boolean caused(E2bException failure) {
        return STATUSES.contains(failure.status())
                || (failure.status() == 0 && failure.kind() == E2bException.Kind.UNAVAILABLE);
    }

    /** What to throw when a create, a resume or a pause has failed. The workflow waits an outage out. */
    public static RuntimeException orItself(E2bException failure) {
        return caused(failure)
                ? BuildFailure.of(ErrorCode.E2B_BUSY, ErrorCode.E2B_BUSY.summary() + " " + failure.getMessage())
                : failure;
    }
}
