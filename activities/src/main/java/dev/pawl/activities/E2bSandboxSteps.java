package dev.pawl.activities;

import static java.util.Objects.requireNonNull;

import dev.pawl.domain.BuildError;
import dev.pawl.domain.BuildFailure;
import dev.pawl.domain.ErrorCode;
import dev.pawl.domain.Project;
import dev.pawl.domain.Step;
import dev.pawl.e2b.client.E2bException;
import dev.pawl.store.Event;
import dev.pawl.store.SandboxRecord;
import dev.pawl.store.Store;
import dev.pawl.workflows.SandboxSteps;
import dev.pawl.workflows.Target;
import java.util.Optional;

final class E2bSandboxSteps implements SandboxSteps {
    static final Attempts.Rules RELEASE = Attempts.Rules.of(ErrorCode.E2B_UNAVAILABLE, ErrorCode.E2B_UNAVAILABLE);

    private static final Attempts.Rules CREATE = Attempts.Rules.of(ErrorCode.E2B_UNAVAILABLE, ErrorCode.CREATE_TIMEOUT);
    private static final Attempts.Rules RESUME =
            Attempts.Rules.of(ErrorCode.E2B_UNAVAILABLE, ErrorCode.CONNECT_TIMEOUT);
    private static final Attempts.Rules PAUSE = Attempts.Rules.of(ErrorCode.PAUSE_FAILED, ErrorCode.PAUSE_TIMEOUT);

    /** It runs for each awake project, and nothing waits on its cancellation, so it heartbeats seldom. */
    private static final Attempts.Rules WATCH =
            new Attempts.Rules(ErrorCode.E2B_UNAVAILABLE, ErrorCode.COMMAND_TIMEOUT, null, 15);

    private final Store store;
    private final Fleet fleet;
    private final Room room;
    private final Launches launches;
    private final Attempts attempts;
    private final Watcher watcher;
    private final LayerChoice layers;
    private final ActivitySettings settings;

    E2bSandboxSteps(
            Store store,
            Fleet fleet,
            Launches launches,
            Attempts attempts,
            Watcher watcher,
            LayerChoice layers,
            ActivitySettings settings) {
        this.store = store;
        this.fleet = fleet;
        this.room = new Room(store, settings);
        this.launches = launches;
        this.attempts = attempts;
        this.watcher = watcher;
        this.layers = layers;
        this.settings = settings;
    }

    @Override
    public String createSandbox(Target target) {
        return attempts.get(target, CREATE.within(settings.requestLimit()), attempt -> {
            refuseIfDeleted(target);
            Steps.beginUnlessWaiting(store, target, Step.Name.CREATE_SANDBOX);
            SandboxRecord sandbox;
            try {
                sandbox = fleet.create(
                        target, launches.template(target.project(), target.version()), () -> layers.choose(target));
            } catch (E2bException e) {
                throw room.waitIfPlanIsFull(target, e);
            }
            Steps.endWait(store, target, Step.Name.CREATE_SANDBOX);
            fleet.box(sandbox)
                    .setUp(Optional.ofNullable(sandbox.origin()).flatMap(origin -> layers.adopt(target, origin)));
            Steps.done(store, target, Step.Name.CREATE_SANDBOX);
            return requireNonNull(sandbox.access()).sandboxId();
        });
    }

    @Override
    public void resumeSandbox(Target target) {
        String id = target.project().id();
        attempts.run(target, RESUME.within(settings.requestLimit()), attempt -> {
            refuseIfDeleted(target);
            // Recorded first, so that a resume whose reply is lost leaves no running sandbox that Pawl thinks paused.
            if (!room.take(target, () -> store.sandboxes().resumed(id, target.sandbox(), target.epoch()))) {
                throw Fleet.lost();
            }
            try {
                fleet.resume(fleet.record(target));
            } catch (E2bException e) {
                if (e.status() == 429) {
                    store.sandboxes().paused(id, target.sandbox(), target.epoch());
                    Steps.beginUnlessWaiting(store, target, Step.Name.CREATE_SANDBOX);
                }
                throw room.waitIfPlanIsFull(target, e);
            }
            Steps.done(store, target, Step.Name.CREATE_SANDBOX);
        });
    }

    @Override
    public void pauseSandbox(Target live) {
        String id = live.project().id();
        attempts.run(live, PAUSE.within(settings.requestLimit()), attempt -> {
            // A build has one pause step, however often its version sleeps.
            if (store.builds()
                    .get(id, live.build())
                    .filter(build ->
                            build.steps().stream().noneMatch(step -> step.name() == Step.Name.PAUSE && !step.isOpen()))
                    .isPresent()) {
                store.progress().beginStep(id, live.build(), Step.Name.PAUSE);
            }
            Screenshots.awaitBeforePause(store, live);
            SandboxRecord sandbox = fleet.take(live);
            fleet.pause(sandbox);
            store.atomically(id, () -> {
                if (sandbox.capped() && live.build() == 0) {
                    store.events()
                            .notice(
                                    id,
                                    Event.Notice.SANDBOX_RECYCLED,
                                    "The sandbox is being paused and resumed, which resets the E2B plan's limit on one run.");
                }
                store.progress().endStep(id, live.build(), Step.Name.PAUSE, Step.Status.DONE);
                return store.sandboxes().paused(id, live.sandbox(), live.epoch());
            });
        });
    }

    @Override
    public void releaseSandbox(Target target) {
        attempts.run(target, RELEASE, attempt -> fleet.release(target));
    }

    @Override
    public void watchSandbox(Target target) {
        attempts.run(target, WATCH, attempt -> watcher.watch(target, attempt));
    }

    /** A wake cannot be cancelled, and would otherwise hold up a delete for as long as the plan is full. */
    private void refuseIfDeleted(Target target) {
        if (store.projects().byId(target.project().id()).map(Project::deleted).orElse(true)) {
            throw new BuildFailure(BuildError.of(ErrorCode.WORKFLOW_TERMINATED, "The project was deleted."));
        }
    }
}
