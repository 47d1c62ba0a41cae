package dev.pawl.activities;

import dev.pawl.domain.ErrorCode;
import dev.pawl.domain.Step;
import dev.pawl.domain.Warning;
import dev.pawl.store.Event;
import dev.pawl.store.SandboxRecord;
import dev.pawl.store.Store;
import dev.pawl.workflows.Compensations;
import dev.pawl.workflows.Needs;
import dev.pawl.workflows.Target;
import java.util.List;

final class SandboxCompensations implements Compensations {
    private final Store store;
    private final Fleet fleet;
    private final Attempts attempts;
    private final FileWriter files;

    SandboxCompensations(Store store, Fleet fleet, Attempts attempts, FileWriter files) {
        this.store = store;
        this.fleet = fleet;
        this.attempts = attempts;
        this.files = files;
    }

    @Override
    public Needs restoreLiveVersion(Target live) {
        return attempts.getInSandbox(live, SandboxBuildSteps.WRITE, (attempt, box) -> {
            store.progress().beginStep(live.project().id(), live.build(), Step.Name.ROLLBACK);
            return files.write(live, box);
        });
    }

    @Override
    public void releaseNewSandbox(Target target) {
        attempts.run(target, E2bSandboxSteps.RELEASE, attempt -> fleet.release(target));
    }

    @Override
    public void discardSandbox(Target target, ErrorCode cause) {
        release(
                target,
                cause,
                Event.Notice.SANDBOX_LOST,
                Warning.Code.SANDBOX_REPLACED,
                "The sandbox is being replaced from the store. ");
    }

    @Override
    public void releaseUnpausedSandbox(Target live, ErrorCode cause) {

        release(
                live,
                cause,
                Event.Notice.PAUSE_FAILED,
                Warning.Code.PAUSE_FAILED,
                "The sandbox was released instead of paused, and the next visit rebuilds it. ");
    }

    private void release(
            Target target, ErrorCode cause, Event.Notice notice, Warning.Code warning, String consequence) {
        String id = target.project().id();
        attempts.run(target, E2bSandboxSteps.RELEASE, attempt -> {
            store.atomically(id, () -> {
                store.progress().endStep(id, target.build(), Step.Name.PAUSE, Step.Status.FAILED);
                boolean isNews = store.sandboxes()
                        .get(target.sandbox())
                        .filter(sandbox -> sandbox.state() != SandboxRecord.State.RELEASED)
                        .isPresent();
                if (isNews && store.sandboxes().release(id, target.sandbox(), target.epoch())) {
                    String message = consequence
                            + store.faults().explain(id, target.epoch(), cause).message();
                    store.events().notice(id, notice, message);
                    store.progress().warn(id, target.build(), List.of(new Warning(warning, message)));
                }
                return isNews;
            });
            fleet.release(target);
        });
    }
}
