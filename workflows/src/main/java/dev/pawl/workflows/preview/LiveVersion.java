package dev.pawl.workflows.preview;

import dev.pawl.workflows.ActivityCall;
import dev.pawl.workflows.Failures;
import dev.pawl.workflows.Target;
import dev.pawl.workflows.sandbox.Compensations;
import dev.pawl.workflows.spare.SparesWorkflowImpl;
import io.temporal.failure.ApplicationFailure;
import io.temporal.workflow.Workflow;
import java.util.function.Supplier;

/** The ways in which the live version comes back. Each replaces the sandbox if it cannot be repaired. */
final class LiveVersion {
    private LiveVersion() {}

    /** Returns files, dependencies, settings and server to the live version, and checks it again. */
    static void rollBack(ProjectWork build) {
        Target live = build.rollback();
        Failures.regardless(() -> serve(live, () -> {
            Pipeline.runAndCheck(
                    live, ActivityCall.WRITE.get(Compensations.class, live, undo -> undo.restoreLiveVersion(live)));
            return live;
        }));
    }

    /** After a failure in a new sandbox. Live is looked at as a rollback would, so that the verdict is the same. */
    static void compareWith(ProjectWork build) {
        if (build.live() != 0 && Workflow.getVersion("compare-with-live", Workflow.DEFAULT_VERSION, 1) == 1) {
            Failures.regardless(() -> {
                if (ActivityCall.untilDone(ProjectLedger.class).hasSuspects(build.trial())) {
                    wake(build.rollback(), build.paused());
                }
            });
        }
    }

    /** Resumes, repairs or rebuilds: whatever the sandbox turns out to need. */
    static void wake(Target live, boolean paused) {
        boolean usable;
        try {
            usable = live.hasSandbox() && (!paused || Pipeline.resume(live));
        } catch (ApplicationFailure failure) {
            ActivityCall.untilDone(ProjectLedger.class).reportOutage(live, Failures.codeOf(failure));
            return;
        }
        serve(usable ? live : live.in(""), () -> Pipeline.inPlace(live));
    }

    private static void serve(Target live, Supplier<Target> repair) {
        try {
            Target ready = live.hasSandbox() ? repairOrReplace(live, repair) : Pipeline.inNewSandbox(live);
            ActivityCall.untilDone(BuildSteps.class).serve(ready);
            if (!ready.equals(live)) {
                SparesWorkflowImpl.refillAfter(ready);
            }
        } catch (ApplicationFailure failure) {
            ActivityCall.untilDone(ProjectLedger.class).reportOutage(live, Failures.codeOf(failure));
        }
    }

    private static Target repairOrReplace(Target live, Supplier<Target> repair) {
        try {
            return repair.get();
        } catch (ApplicationFailure failure) {
            return Pipeline.replace(live, failure);
        }
    }
}
