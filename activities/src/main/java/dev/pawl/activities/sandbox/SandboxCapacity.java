package dev.pawl.activities.sandbox;

import dev.pawl.activities.ActivitySettings;
import dev.pawl.activities.attempt.StepReporter;
import dev.pawl.domain.build.BuildFailure;
import dev.pawl.domain.build.ErrorCode;
import dev.pawl.domain.build.Step;
import dev.pawl.domain.project.Project;
import dev.pawl.e2b.client.E2bException;
import dev.pawl.store.build.BuildProgress;
import dev.pawl.store.database.Transactions;
import dev.pawl.store.project.Event;
import dev.pawl.store.project.Events;
import dev.pawl.store.sandbox.CapacityWaits;
import dev.pawl.store.sandbox.Sandboxes;
import dev.pawl.store.tenant.Quotas;
import dev.pawl.workflows.Target;
import jakarta.inject.Named;
import java.time.Instant;
import java.util.Optional;
import java.util.function.Supplier;

/**
 * Room for one more running sandbox, in the tenant's share and in the E2B plan. With none, it says why the work waits,
 * makes room if it can, and hands the wait to the workflow.
 */
@Named
record SandboxCapacity(
        Transactions transactions,
        Quotas quotas,
        Sandboxes sandboxes,
        CapacityWaits waits,
        BuildProgress progress,
        Events events,
        StepReporter steps,
        ActivitySettings settings) {

    /** Records that the sandbox runs, if its tenant may have another. */
    <T> T take(Target target, Supplier<T> record) {
        String tenant = target.project().tenant();
        try {
            return transactions.get(target.projectId(), () -> {
                quotas.sandboxLimitReached(tenant, target.sandbox(), settings.tenantSandboxes())
                        .ifPresent(limit -> {
                            throw noRoom("The tenant's limit of " + limit + " running sandboxes is reached.");
                        });
                return record.get();
            });
        } catch (BuildFailure atLimit) {
            steps.beginUnlessOpen(target, Step.Name.CREATE_SANDBOX);
            sayWhy(target, atLimit.error().message(), true);
            announce(sandboxes.makeRoomIn(tenant, idleSince()));
            throw atLimit;
        }
    }

    RuntimeException waitIfPlanIsFull(Target target, E2bException refusal) {
        boolean full = refusal.kind() == E2bException.Kind.CONCURRENCY_LIMIT;
        if (!full && refusal.kind() != E2bException.Kind.RATE_LIMIT) {
            return E2bOutage.orItself(refusal);
        }
        String reason = full
                ? "The E2B plan's limit on concurrent sandboxes is reached."
                : "The E2B plan's limit on the rate of new sandboxes is reached.";
        sayWhy(target, reason, false);
        if (full) {
            announce(sandboxes.makeRoomFor(target.sandbox(), idleSince()));
        }
        return noRoom(reason);
    }

    private void sayWhy(Target target, String reason, boolean atTenantsLimit) {
        String id = target.projectId();
        boolean news = waits.note(id, target.epoch(), reason, atTenantsLimit);
        if (target.purpose() == Target.Purpose.TRIAL) {
            progress.waitInStep(id, target.build(), Step.Name.CREATE_SANDBOX, reason);
        } else if (news) {
            events.notice(id, Event.Notice.WAITING_FOR_PLAN, reason);
        }
    }

    private void announce(Optional<Project> pausing) {
        pausing.ifPresent(idlest -> events.notice(
                idlest.id(),
                Event.Notice.PAUSED_TO_MAKE_ROOM,
                "Pausing early, because another project needs a sandbox and this one was idle longest."));
    }

    private Instant idleSince() {
        return Instant.now().minus(settings.evictAfter());
    }

    private static BuildFailure noRoom(String reason) {
        return BuildFailure.of(ErrorCode.PLAN_LIMIT, reason);
    }
}
