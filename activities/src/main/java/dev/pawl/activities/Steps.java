package dev.pawl.activities;

import dev.pawl.domain.Step;
import dev.pawl.domain.Warning;
import dev.pawl.store.Store;
import dev.pawl.workflows.Target;
import java.util.List;

/** Reports a trial's steps in its build. A rollback is one step as a whole, and a wake belongs to no build. */
final class Steps {
    private Steps() {}

    static void begin(Store store, Target target, Step.Name step) {
        if (target.purpose() == Target.Purpose.TRIAL) {
            store.progress().beginStep(target.project().id(), target.build(), step);
        }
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
