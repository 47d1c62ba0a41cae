package dev.pawl.store.sandbox;

import java.time.Duration;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * Pawl's claim on one sandbox.
 *
 * @param key Pawl's own name for it, which is in the sandbox's metadata
 * @param spare the id of the spare that it was, if any
 * @param access null until E2B's reply to the create is stored
 * @param creates how often E2B was asked for it. Past 1, there may be duplicates.
 * @param settled whether it is known to serve the live version, with no visitors held
 * @param capped whether the plan's limit on one run will end it before the next renewal
 * @param crashes how often the live server died, each time soon after the last
 * @param crashedAt when it last died, or its crashes were last forgiven
 * @param probation how long its next server is watched with no visitors, to see whether it dies by itself
 * @param dataEpoch the work that its data was readied for, while that is {@link Data#ON_TRIAL}
 * @param logOffset how many bytes of its server's log are stored
 */
public record SandboxRecord(
        String key,
        String projectId,
        Role role,
        String template,
        @Nullable String spare,
        State state,
        @Nullable Access access,
        long epoch,
        int creates,
        boolean settled,
        boolean capped,
        int crashes,
        Instant crashedAt,
        Duration probation,
        Data data,
        long dataEpoch,
        Instant renewedAt,
        long logOffset,
        Instant createdAt) {

    /** An epoch that no work has. */
    public static final long NO_WORK = 0;

    public boolean needsItsDataFor(long work) {
        return data == Data.NONE || (data == Data.ON_TRIAL && dataEpoch != work);
    }

    public boolean nearsItsCap() {
        return capped && state.isAwake();
    }

    /** Two thirds of the lease are left for tries that fail. */
    public Instant renewalDue(Duration lease) {
        return renewedAt.plus(lease.dividedBy(3));
    }

    public enum Role {
        PREVIEW,
        WORKSPACE
    }

    /** How its data stands to the store's last save. */
    public enum Data {
        /** It is new, and has not been given the save. */
        NONE,
        /** It has the real data, which may be ahead of the save. */
        LIVE,
        /** The same, and it may have data that no save has: the last attempt failed, or there never was one. */
        UNSAVED,
        /** It has the real data, and the save has all of that. */
        SAVED,
        /** It has a copy, which becomes the real data only if its version is served. */
        ON_TRIAL,
        /** The data was reset, so the sandbox is to be released. */
        DISCARDED;

        public boolean isReal() {
            return this == LIVE || this == UNSAVED || this == SAVED;
        }
    }

    public enum State {
        /** Asked for, or about to be. */
        CLAIMED,
        /** Running, and not yet cleared for visitors. */
        BOOTED,
        SERVING,
        PAUSED,
        /** To be killed. It never leaves this state. */
        RELEASED;

        public boolean isAwake() {
            return this == BOOTED || this == SERVING;
        }
    }

    /** What it takes to reach a sandbox with no call to E2B's API. */
    public record Access(
            String sandboxId,
            @Nullable String domain,
            @Nullable String envdToken,
            @Nullable String trafficToken) {
        @Override
        public String toString() {
            return "Access[" + sandboxId + "]";
        }
    }
}
