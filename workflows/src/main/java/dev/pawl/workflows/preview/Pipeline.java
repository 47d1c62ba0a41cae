package dev.pawl.workflows.preview;

import dev.pawl.domain.build.ErrorCode;
import dev.pawl.workflows.ActivityCall;
import dev.pawl.workflows.Failures;
import dev.pawl.workflows.Needs;
import dev.pawl.workflows.Target;
import dev.pawl.workflows.sandbox.Compensations;
import dev.pawl.workflows.sandbox.SandboxLife;
import io.temporal.failure.ApplicationFailure;
import io.temporal.failure.TemporalFailure;

/** Brings a sandbox to a version. A build, an edit, a rollback, a wake and a replacement all go through here. */
final class Pipeline {
    private static final int NEW_SANDBOXES = 3;

    private Pipeline() {}

    /** Create sandbox, write files, install, start, preview. A failure releases what it made. */
    static Target inNewSandbox(Target target) {
        for (int attempt = 1; ; attempt++) {
            Target fresh = SandboxLife.withNewKey(target);
            try {
                SandboxLife.create(fresh);
                Needs needs = ActivityCall.WRITE.get(BuildSteps.class, fresh, steps -> steps.writeFiles(fresh));
                install(fresh, needs);
                if (target.hasSandbox()) {
                    SandboxLife.handOver(target);
                }
                startAndCheck(fresh, needs);
                return fresh;
            } catch (TemporalFailure failure) {
                SandboxLife.release(Compensations.class, fresh, undo -> undo.releaseNewSandbox(fresh));
                if (Failures.codeOf(failure) != ErrorCode.SANDBOX_LOST || attempt == NEW_SANDBOXES) {
                    throw failure;
                }
            }
        }
    }

    /** Write the difference, install if dependencies changed, restart if needed, check. */
    static Target inPlace(Target target) {
        runAndCheck(target, ActivityCall.WRITE.getLocally(BuildSteps.class, target, steps -> steps.writeFiles(target)));
        return target;
    }

    static void runAndCheck(Target target, Needs needs) {
        install(target, needs);
        startAndCheck(target, needs);
    }

    private static void install(Target target, Needs needs) {
        if (needs.install()) {
            ActivityCall.INSTALL.run(BuildSteps.class, target, steps -> steps.install(target));
        }
    }

    private static void startAndCheck(Target target, Needs needs) {
        if (needs.start()) {
            ActivityCall.START.run(BuildSteps.class, target, steps -> steps.start(target));
        }
        if (needs.anything() || target.purpose() != Target.Purpose.WAKE) {
            ActivityCall.PREVIEW.run(BuildSteps.class, target, steps -> steps.preview(target, needs));
        } else {
            ActivityCall.CONFIRM.getLocally(BuildSteps.class, target, steps -> {
                steps.confirm(target);
                return true;
            });
        }
    }

    /** False if the sandbox could not be resumed, and was discarded. */
    static boolean resume(Target target) {
        try {
            SandboxLife.resume(target);
            return true;
        } catch (ApplicationFailure failure) {

            SandboxLife.discard(target, failure);
            return false;
        }
    }

    /** Gives up on a sandbox, and brings the version up in a new one, from the store. */
    static Target replace(Target target, TemporalFailure cause) {
        SandboxLife.discard(target, cause);
        return inNewSandbox(target.in(""));
    }
}
