package dev.pawl.activities.sandbox;

import dev.pawl.activities.attempt.AttemptRunner;
import dev.pawl.activities.data.DataKeeper;
import dev.pawl.activities.data.DataNotices;
import dev.pawl.activities.preview.SandboxBuildSteps;
import dev.pawl.domain.build.ErrorCode;
import dev.pawl.domain.build.Step;
import dev.pawl.domain.build.Warning;
import dev.pawl.store.build.BuildProgress;
import dev.pawl.store.build.StepFaults;
import dev.pawl.store.data.DataOwner;
import dev.pawl.store.database.Transactions;
import dev.pawl.store.project.Event;
import dev.pawl.store.project.Events;
import dev.pawl.store.sandbox.SandboxRecord;
import dev.pawl.store.sandbox.Sandboxes;
import dev.pawl.workflows.Needs;
import dev.pawl.workflows.Target;
import dev.pawl.workflows.sandbox.Compensations;
import dev.pawl.workflows.sandbox.Parting;
import jakarta.inject.Named;
import java.util.List;
import java.util.Optional;

@Named
record SandboxCompensations(
        BuildProgress progress,
        Transactions transactions,
        Sandboxes sandboxes,
        StepFaults faults,
        Events events,
        SandboxFleet fleet,
        AttemptRunner attempts,
        FileWriter files,
        DataKeeper data,
        DataNotices notices)
        implements Compensations {

    @Override
    public Needs restoreLiveVersion(Target live) {
        return attempts.getInSandbox(live, SandboxBuildSteps.WRITE, (attempt, handle) -> {
            progress.beginStep(live.projectId(), live.build(), Step.Name.ROLLBACK);
            return files.write(live, handle);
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
    public boolean keepSandbox(Target target, Parting why, ErrorCode cause) {
        return attempts.get(
                target,
                E2bSandboxSteps.RELEASE,
                _ -> data.keep(target, why, faults.explain(target.projectId(), target.epoch(), cause)));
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
        String id = target.projectId();
        attempts.run(target, E2bSandboxSteps.RELEASE, attempt -> {
            transactions.run(id, () -> {
                progress.endStep(id, target.build(), Step.Name.PAUSE, Step.Status.FAILED);
                Optional<SandboxRecord> held = sandboxes.held(target.sandbox());
                if (held.isPresent() && sandboxes.release(id, target.sandbox(), target.epoch())) {
                    String message = consequence
                            + faults.explain(id, target.epoch(), cause).message()
                            + notices.whatIsRestored(DataOwner.of(held.get()));
                    events.notice(id, notice, message);
                    progress.warn(id, target.build(), List.of(new Warning(warning, message)));
                }
            });
            fleet.release(target);
        });
    }
}
