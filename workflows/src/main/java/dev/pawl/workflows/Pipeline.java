package dev.pawl.workflows;

import dev.pawl.domain.ErrorCode;
import io.temporal.failure.ApplicationFailure;
import io.temporal.failure.TemporalFailure;
import io.temporal.workflow.TimerOptions;
import io.temporal.workflow.Workflow;
import java.time.Duration;

/** Brings a sandbox to a version. A build, an edit, a rollback, a wake and a replacement all go through here. */
final class Pipeline {
    private static final int NEW_SANDBOXES = 3;
    private static final Duration PLAN_WAIT = Duration.ofMinutes(30);
    private static final long LONGEST_NAP_MILLIS = 5000;

    private Pipeline() {}

    /** Create sandbox, write files, install, start, preview. A failure releases what it made. */
    static Target inNewSandbox(Target target) {
        for (int attempt = 1; ; attempt++) {
            Target fresh = target.in(Workflow.randomUUID().toString().replace("-", ""));
            try {
                whenPlanAllows(() -> SearchKeys.setSandbox(
                        Call.CREATE.get(SandboxSteps.class, fresh, steps -> steps.createSandbox(fresh))));
                runAndCheck(fresh, Call.WRITE.get(BuildSteps.class, fresh, steps -> steps.writeFiles(fresh)));
                return fresh;
            } catch (TemporalFailure failure) {
                Failures.attempt(
                        () -> Call.RELEASE.run(Compensations.class, fresh, undo -> undo.releaseNewSandbox(fresh)));
                if (Failures.codeOf(failure) != ErrorCode.SANDBOX_LOST || attempt == NEW_SANDBOXES) {
                    throw failure;
                }
            }
        }
    }

    /** Write the difference, install if dependencies changed, restart if needed, check. */
    static Target inPlace(Target target) {
        runAndCheck(target, Call.WRITE.getLocally(BuildSteps.class, target, steps -> steps.writeFiles(target)));
        return target;
    }

    static void runAndCheck(Target target, Needs needs) {
        if (needs.install()) {
            Call.INSTALL.run(BuildSteps.class, target, steps -> steps.install(target));
        }
        if (needs.start()) {
            Call.START.run(BuildSteps.class, target, steps -> steps.start(target));
        }
        if (needs.anything() || target.purpose() != Target.Purpose.WAKE) {
            Call.PREVIEW.run(BuildSteps.class, target, steps -> steps.preview(target, needs));
        } else {
            Call.CONFIRM.getLocally(BuildSteps.class, target, steps -> {
                steps.confirm(target);
                return true;
            });
        }
    }

    /** False if the sandbox could not be resumed, and was discarded. */
    static boolean resume(Target target) {
        try {
            whenPlanAllows(() -> Call.RESUME.run(SandboxSteps.class, target, steps -> steps.resumeSandbox(target)));
            return true;
        } catch (ApplicationFailure failure) {
            if (Failures.codeOf(failure) == ErrorCode.PLAN_LIMIT) {
                throw failure;
            }
            discard(target, failure);
            return false;
        }
    }

    /** Gives up on a sandbox, and brings the version up in a new one, from the store. */
    static Target replace(Target target, TemporalFailure cause) {
        discard(target, cause);
        return inNewSandbox(target);
    }

    static void discard(Target target, TemporalFailure cause) {
        Failures.attempt(() -> Call.RELEASE.run(
                Compensations.class, target, undo -> undo.discardSandbox(target, Failures.codeOf(cause))));
    }

    /** Waits in the workflow, where it holds no worker's thread and uses up none of the step's attempts. */
    static void whenPlanAllows(Runnable step) {
        long deadline = Workflow.currentTimeMillis() + PLAN_WAIT.toMillis();
        for (long nap = 500; ; nap = Math.min(nap * 3 / 2, LONGEST_NAP_MILLIS)) {
            try {
                step.run();
                return;
            } catch (ApplicationFailure failure) {
                if (Failures.codeOf(failure) != ErrorCode.PLAN_LIMIT || Workflow.currentTimeMillis() > deadline) {
                    throw failure;
                }
            }
            TimerOptions options = TimerOptions.newBuilder()
                    .setSummary("Wait for room in the E2B plan")
                    .build();
            Workflow.newTimer(Duration.ofMillis(nap + Workflow.newRandom().nextInt(500)), options)
                    .cancellableGet();
        }
    }
}
