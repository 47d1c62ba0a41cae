package dev.pawl.activities;

import dev.pawl.domain.BuildError;
import dev.pawl.domain.BuildFailure;
import dev.pawl.domain.ErrorCode;
import dev.pawl.domain.Project;
import dev.pawl.domain.Step;
import dev.pawl.e2b.client.E2bException;
import dev.pawl.store.Event;
import dev.pawl.store.Store;
import dev.pawl.workflows.Target;
import java.time.Instant;
import java.util.Optional;
import java.util.function.Supplier;

/**
 * Room for one more running sandbox, in the tenant's share and in the E2B plan. With none, it says why the work waits,
 * makes room if it can, and hands the wait to the workflow.
 */
final class Room {
    private final Store store;
    private final ActivitySettings settings;

    Room(Store store, ActivitySettings settings) {
        this.store = store;
        this.settings = settings;
    }

    /** Records that the sandbox runs, if its tenant may have another. */
    <T> T take(Target target, Supplier<T> record) {
        String tenant = target.project().tenant();
        try {
            return store.atomically(target.project().id(), () -> {
                store.quotas()
                        .sandboxLimitReached(tenant, target.sandbox(), settings.tenantSandboxes())
                        .ifPresent(limit -> {
                            throw noRoom("The tenant's limit of " + limit + " running sandboxes is reached.");
                        });
                return record.get();
            });
        } catch (BuildFailure atLimit) {
            Steps.beginUnlessOpen(store, target, Step.Name.CREATE_SANDBOX);
            sayWhy(target, atLimit.error().message(), true);
            announce(store.sandboxes().makeRoomIn(tenant, idleSince()));
            throw atLimit;
        }
    }

    RuntimeException waitIfPlanIsFull(Target target, E2bException refusal) {
        boolean full = refusal.kind() == E2bException.Kind.CONCURRENCY_LIMIT;
        if (!full && refusal.kind() != E2bException.Kind.RATE_LIMIT) {
            return refusal;
        }
        String reason = full
                ? "The E2B plan's limit on concurrent sandboxes is reached."
                : "The E2B plan's limit on the rate of new sandboxes is reached.";
        sayWhy(target, reason, false);
        if (full) {
            announce(store.sandboxes().makeRoomFor(target.sandbox(), idleSince()));
        }
        return noRoom(reason);
    }

    private void sayWhy(Target target, String reason, boolean atTenantsLimit) {
        String id = target.project().id();
        boolean news = store.waits().note(id, target.epoch(), reason, atTenantsLimit);
        if (target.purpose() == Target.Purpose.TRIAL) {
            store.progress().waitInStep(id, target.build(), Step.Name.CREATE_SANDBOX, reason);
        } else if (news) {
            store.events().notice(id, Event.Notice.WAITING_FOR_PLAN, reason);
        }
    }

    private void announce(Optional<Project> pausing) {
        pausing.ifPresent(idlest -> store.events()
                .notice(
                        idlest.id(),
                        Event.Notice.PAUSED_TO_MAKE_ROOM,
                        "Pausing early, because another project needs a sandbox and this one was idle longest."));
    }

    private Instant idleSince() {
        return Instant.now().minus(settings.evictAfter());
    }

    private static BuildFailure noRoom(String reason) {
        return new BuildFailure(BuildError.of(ErrorCode.PLAN_LIMIT, reason));
    }
}
