package dev.pawl.activities.sandbox;

import static java.util.Objects.requireNonNull;

import dev.pawl.activities.ActivitySettings;
import dev.pawl.activities.attempt.AttemptRunner;
import dev.pawl.activities.attempt.AttemptRunner.Rules;
import dev.pawl.activities.attempt.StepReporter;
import dev.pawl.activities.data.DataKeeper;
import dev.pawl.activities.data.DataNotices;
import dev.pawl.activities.data.RoutineSaves;
import dev.pawl.activities.lint.Linter;
import dev.pawl.activities.preview.Screenshots;
import dev.pawl.activities.recipe.RecipeCache;
import dev.pawl.domain.build.BuildFailure;
import dev.pawl.domain.build.ErrorCode;
import dev.pawl.domain.build.Step;
import dev.pawl.e2b.client.E2bException;
import dev.pawl.store.build.BuildProgress;
import dev.pawl.store.build.Builds;
import dev.pawl.store.build.StepFaults;
import dev.pawl.store.database.Transactions;
import dev.pawl.store.project.Event;
import dev.pawl.store.project.Events;
import dev.pawl.store.project.Projects;
import dev.pawl.store.sandbox.SandboxRecord;
import dev.pawl.store.sandbox.Sandboxes;
import dev.pawl.workflows.Target;
import dev.pawl.workflows.sandbox.Parting;
import dev.pawl.workflows.sandbox.SandboxSteps;
import jakarta.inject.Named;

@Named
record E2bSandboxSteps(
        Sandboxes sandboxes,
        Builds builds,
        BuildProgress progress,
        Transactions transactions,
        Events events,
        StepFaults faults,
        Projects projects,
        Screenshots screenshots,
        Linter linter,
        StepReporter steps,
        SandboxFleet fleet,
        SandboxCapacity capacity,
        RecipeCache recipes,
        AttemptRunner attempts,
        SandboxWatcher watcher,
        DataKeeper data,
        RoutineSaves routineSaves,
        DataNotices notices,

        ActivitySettings settings)
        implements SandboxSteps {
    static final Rules RELEASE = Rules.of(ErrorCode.E2B_UNAVAILABLE, ErrorCode.E2B_UNAVAILABLE);

    private static final Rules CREATE = Rules.of(ErrorCode.E2B_UNAVAILABLE, ErrorCode.CREATE_TIMEOUT);
    private static final Rules RESUME = Rules.of(ErrorCode.E2B_UNAVAILABLE, ErrorCode.CONNECT_TIMEOUT);
    private static final Rules SAVE = Rules.of(ErrorCode.DATA_NOT_SAVED, ErrorCode.DATA_NOT_SAVED);
    private static final Rules PAUSE = Rules.of(ErrorCode.PAUSE_FAILED, ErrorCode.PAUSE_TIMEOUT);

    @Override
    public String createSandbox(Target target) {
        return attempts.get(target, CREATE.within(settings.requestLimit()), attempt -> {
            refuseIfDeleted(target);
            steps.beginUnlessWaiting(target, Step.Name.CREATE_SANDBOX);
            SandboxRecord sandbox;
            try {
                sandbox = fleet.create(target, recipes.template(target.project(), target.version()));
            } catch (E2bException e) {
                throw capacity.waitIfPlanIsFull(target, e);
            }
            steps.endWait(target, Step.Name.CREATE_SANDBOX);
            if (sandbox.spare() == null) {
                fleet.handle(sandbox).setUp();
            }
            steps.done(target, Step.Name.CREATE_SANDBOX);
            return requireNonNull(sandbox.access()).sandboxId();
        });
    }

    @Override
    public void resumeSandbox(Target target) {
        String id = target.projectId();
        attempts.run(target, RESUME.within(settings.requestLimit()), attempt -> {
            refuseIfDeleted(target);
            // Recorded first, so that a resume whose reply is lost leaves no running sandbox that Pawl thinks paused.
            if (!capacity.take(target, () -> sandboxes.resumed(id, target.sandbox(), target.epoch()))) {
                throw SandboxFleet.lost();
            }
            try {
                fleet.resume(target);
            } catch (E2bException e) {
                if (e.status() == 429) {
                    steps.beginUnlessWaiting(target, Step.Name.CREATE_SANDBOX);
                }
                throw capacity.waitIfPlanIsFull(target, e);
            }
            steps.done(target, Step.Name.CREATE_SANDBOX);
        });
    }

    @Override
    public void saveData(Target target, Parting why) {
        if (!data.isInUse(target)) {
            return;
        }
        attempts.runInSandbox(target, SAVE, (_, handle) -> {
            // Holding visitors ends the work that follows a verdict.
            if (why == Parting.PAUSE && target.purpose() == Target.Purpose.UPKEEP) {
                screenshots.awaitBeforePause(target);
                linter.awaitBeforePause(target);
            }
            data.saveAll(target, why, handle);
        });
    }

    @Override
    public void pauseSandbox(Target live) {
        String id = live.projectId();
        attempts.run(live, PAUSE.within(settings.requestLimit()), attempt -> {
            // A build has one pause step, however often its version sleeps.
            if (builds.get(id, live.build())
                    .filter(build ->
                            build.steps().stream().noneMatch(step -> step.name() == Step.Name.PAUSE && !step.isOpen()))
                    .isPresent()) {
                progress.beginStep(id, live.build(), Step.Name.PAUSE);
            }

            SandboxRecord sandbox = fleet.take(live);
            fleet.pause(sandbox);
            if (sandbox.data() == SandboxRecord.Data.LIVE || sandbox.data() == SandboxRecord.Data.UNSAVED) {
                notices.notSaved(
                        sandbox,
                        faults.explain(id, live.epoch(), ErrorCode.DATA_NOT_SAVED)
                                .message());
            }
            transactions.get(id, () -> {
                if (sandbox.capped() && live.build() == 0) {
                    events.notice(
                            id,
                            Event.Notice.SANDBOX_RECYCLED,
                            "The sandbox is being paused and resumed, which resets the E2B plan's limit on one run.");
                }
                progress.endStep(id, live.build(), Step.Name.PAUSE, Step.Status.DONE);
                return sandboxes.paused(id, live.sandbox(), live.epoch());
            });
        });
    }

    @Override
    public void releaseSandbox(Target target) {
        attempts.run(target, RELEASE, attempt -> fleet.release(target));
    }

    @Override
    public void watchSandbox(Target target) {
        attempts.run(target, Rules.WATCH, attempt -> {
            routineSaves.saveDuring(target, attempt);
            watcher.watch(target, attempt);
        });
    }

    /** A wake cannot be cancelled, and would otherwise hold up a delete for as long as the plan is full. */
    private void refuseIfDeleted(Target target) {
        if (projects.present(target.projectId()).isEmpty()) {
            throw BuildFailure.of(ErrorCode.WORKFLOW_TERMINATED, "The project was deleted.");
        }
    }
}
