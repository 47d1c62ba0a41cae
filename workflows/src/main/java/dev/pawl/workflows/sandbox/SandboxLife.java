package dev.pawl.workflows.sandbox;

import dev.pawl.domain.build.ErrorCode;
import dev.pawl.workflows.ActivityCall;
import dev.pawl.workflows.Failures;
import dev.pawl.workflows.SearchKeys;
import dev.pawl.workflows.Target;
import io.temporal.failure.ApplicationFailure;
import io.temporal.failure.TemporalFailure;
import io.temporal.workflow.Workflow;
import java.time.Duration;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;

/** Create, resume, pause and release, for a preview and a workspace alike. Each step in a sandbox renews its lease. */
public final class SandboxLife {
    private static final Duration PLAN_WAIT = Duration.ofMinutes(30);
    private static final Duration REST_AFTER_KEEPING = Duration.ofSeconds(20);
    private static final long LONGEST_NAP_MILLIS = 5000;

    /** These say nothing against the sandbox, and a new one would meet them too. */
    private static final Set<ErrorCode> NOT_THE_SANDBOXS_FAULT =
            Set.of(ErrorCode.PLAN_LIMIT, ErrorCode.E2B_BUSY, ErrorCode.RESUME_REFUSED);

    private SandboxLife() {}

    /** The key comes before the create, so that one of unknown outcome can be released. */
    public static Target withNewKey(Target target) {
        return target.in(Workflow.randomUUID().toString().replace("-", ""));
    }

    public static void create(Target target) {
        whenPlanAllows(() -> SearchKeys.setSandbox(
                ActivityCall.CREATE.get(SandboxSteps.class, target, steps -> steps.createSandbox(target))));
    }

    public static void resume(Target target) {
        whenPlanAllows(() -> ActivityCall.RESUME.run(SandboxSteps.class, target, steps -> steps.resumeSandbox(target)));
    }

    /** False if the sandbox would not pause, and was released. */
    public static boolean pause(Target target) {
        Optional<ErrorCode> unsaved = saveData(target, Parting.PAUSE);
        try {
            ActivityCall.PAUSE.run(SandboxSteps.class, target, steps -> steps.pauseSandbox(target));
            return true;
        } catch (ApplicationFailure failure) {
            if (unsaved.isPresent() && keep(target, Parting.PAUSE, unsaved.get())) {
                return true;
            }
            release(Compensations.class, target, undo -> undo.releaseUnpausedSandbox(target, Failures.codeOf(failure)));
            return false;
        }
    }

    /** A sandbox whose data cannot be saved is paused instead. */
    public static void release(Target target) {
        if (mayGo(target, Parting.STOP)) {
            release(SandboxSteps.class, target, steps -> steps.releaseSandbox(target));
        }
    }

    /** Has the store take the data of a sandbox that a new one will replace, or fails. */
    public static void handOver(Target old) {
        requireSaved(old, Parting.HAND_OVER);
    }

    /** Gives up on a sandbox that failed, and says so. It fails if that would lose data, or mend nothing. */
    public static void discard(Target target, TemporalFailure cause) {
        if (NOT_THE_SANDBOXS_FAULT.contains(Failures.codeOf(cause))) {
            throw cause;
        }
        requireSaved(target, Parting.DISCARD);
        release(Compensations.class, target, undo -> undo.discardSandbox(target, Failures.codeOf(cause)));
    }

    /** Runs even after a cancellation. If E2B will not do it now, the sandbox's record stays for cleanup. */
    public static <A> void release(Class<A> activities, Target target, Consumer<A> step) {
        try {
            Failures.regardless(() -> ActivityCall.RELEASE.run(activities, target, step));
        } catch (TemporalFailure failure) {
            Workflow.getLogger(SandboxLife.class).warn("A sandbox is left for cleanup: {}", Failures.codeOf(failure));
        }
    }

    private static void requireSaved(Target target, Parting why) {
        if (!mayGo(target, why)) {
            if (why == Parting.DISCARD) {
                // While E2B refuses everything, a failed repair and a failed pause would follow each other at once.
                Workflow.sleep(REST_AFTER_KEEPING);
            }
            throw Failures.of(ErrorCode.DATA_NOT_SAVED, false, null);
        }
    }

    private static boolean mayGo(Target target, Parting why) {
        return saveData(target, why).filter(cause -> keep(target, why, cause)).isEmpty();
    }

    /** Gives the reason if it fails. */
    private static Optional<ErrorCode> saveData(Target target, Parting why) {
        try {
            if (Workflow.getVersion("save-data", Workflow.DEFAULT_VERSION, 1) == 1) {
                ActivityCall.DATA.run(SandboxSteps.class, target, steps -> steps.saveData(target, why));
            }
            return Optional.empty();
        } catch (ApplicationFailure failure) {
            return Optional.of(Failures.codeOf(failure));
        }
    }

    private static boolean keep(Target target, Parting why, ErrorCode cause) {
        try {
            return ActivityCall.RELEASE.get(Compensations.class, target, undo -> undo.keepSandbox(target, why, cause));
        } catch (ApplicationFailure _) {
            return true;
        }
    }

    /** Waits in the workflow, where it holds no worker's thread and uses up none of the step's attempts. */
    private static void whenPlanAllows(Runnable step) {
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
            ActivityCall.nap(
                    Duration.ofMillis(nap + Workflow.newRandom().nextInt(500)), "Wait for room in the E2B plan");
        }
    }
}
