package dev.pawl.activities.attempt;

import dev.pawl.domain.build.Step;
import dev.pawl.domain.build.Warning;
import dev.pawl.store.build.BuildProgress;
import dev.pawl.store.build.Builds;
import dev.pawl.workflows.Target;
import jakarta.inject.Named;
import java.util.List;
import java.util.Optional;

/** Reports a trial's steps in its build. A rollback is one step as a whole, and a wake belongs to no build. */
@Named
public record StepReporter(BuildProgress progress, Builds builds) {

    public void begin(Target target, Step.Name step) {
        if (target.purpose() == Target.Purpose.TRIAL) {
            progress.beginStep(target.projectId(), target.build(), step);
        }
    }

    /** A step that waits for room stays so through each try, or every try would be two events. */
    public void beginUnlessWaiting(Target target, Step.Name step) {
        if (!waits(target, step)) {
            begin(target, step);
        }
    }

    public void beginUnlessOpen(Target target, Step.Name step) {
        if (find(target, step).filter(Step::isOpen).isEmpty()) {
            begin(target, step);
        }
    }

    public void endWait(Target target, Step.Name step) {
        if (waits(target, step)) {
            begin(target, step);
        }
    }

    private boolean waits(Target target, Step.Name name) {
        return find(target, name)
                .filter(step -> step.status() == Step.Status.WAITING)
                .isPresent();
    }

    private Optional<Step> find(Target target, Step.Name name) {
        return builds.get(target.projectId(), target.build()).stream()
                .flatMap(build -> build.steps().stream())
                .filter(step -> step.name() == name)
                .findFirst();
    }

    public void done(Target target, Step.Name step) {
        if (target.purpose() == Target.Purpose.TRIAL) {
            progress.endStep(target.projectId(), target.build(), step, Step.Status.DONE);
        }
    }

    public void warn(Target target, List<Warning> warnings) {
        if (target.purpose() == Target.Purpose.TRIAL) {
            progress.warn(target.projectId(), target.build(), warnings);
        }
    }
}
