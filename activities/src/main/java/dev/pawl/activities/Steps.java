package dev.pawl.activities;

import dev.pawl.domain.Step;
import dev.pawl.domain.Warning;
import dev.pawl.store.Store;
import dev.pawl.workflows.Target;
import java.util.List;
import java.util.Optional;

/** Reports a trial's steps in its build. A rollback is one step as a whole, and a wake belongs to no build. */
final class Steps {
    private Steps() {}

    static void begin(Store store, Target target, Step.Name step) {
        if (target.purpose() == Target.Purpose.TRIAL) {
            store.progress().beginStep(target.project().id(), target.build(), step);
        }
    }

    /** A step that waits for room stays so through each try, or every try would be two events. */
    static void beginUnlessWaiting(Store store, Target target, Step.Name step) {
        if (!waits(store, target, step)) {
            begin(store, target, step);
        }
    }

    static void beginUnlessOpen(Store store, Target target, Step.Name step) {
        if (find(store, target, step).filter(Step::isOpen).isEmpty()) {
            begin(store, target, step);
        }
    }

    static void endWait(Store store, Target target, Step.Name step) {
        if (waits(store, target, step)) {
            begin(store, target, step);
        }
    }

    private static boolean waits(Store store, Target target, Step.Name name) {
        return find(store, target, name)
                .filter(step -> step.status() == Step.Status.WAITING)
                .isPresent();
    }

    private static Optional<Step> find(Store store, Target target, Step.Name name) {
        return store.builds().get(target.project().id(), target.build()).stream()
                .flatMap(build -> build.steps().stream())
                .filter(step -> step.name() == name)
                .findFirst();
    }

    static void done(Store store, Target target, Step.Name step) {
        if (target.purpose() == Target.Purpose.TRIAL) {
            store.progress().endStep(target.project().id(), target.build(), step, Step.Status.DONE);
        }
    }

    static void warn(Store store, Target target, List<Warning> warnings) {
        if (target.purpose() == Target.Purpose.TRIAL) {
            store.progress().warn(target.project().id(), target.build(), warnings);
        }
    }
}
