package dev.pawl.workflows.preview;

import dev.pawl.domain.build.ErrorCode;
import dev.pawl.domain.project.ProjectRef;
import dev.pawl.workflows.ActivityCall;
import dev.pawl.workflows.SearchKeys;
import dev.pawl.workflows.Target;
import dev.pawl.workflows.sandbox.SandboxLife;
import io.temporal.failure.ActivityFailure;
import io.temporal.workflow.Async;
import io.temporal.workflow.CancellationScope;
import io.temporal.workflow.Promise;
import io.temporal.workflow.Workflow;
import java.time.Duration;

public final class ProjectWorkflowImpl implements ProjectWorkflow {
    private static final Duration WATCHER_EXIT = Duration.ofSeconds(3);

    private final ProjectLedger ledger = ActivityCall.untilDone(ProjectLedger.class);
    private boolean news;
    private String watched = "";
    private Promise<?> watcher = Workflow.newPromise(true);

    @Override
    public void run(ProjectRef project) {
        while (true) {
            CancellationScope.throwCanceled();
            if (Workflow.getInfo().isContinueAsNewSuggested()) {
                Workflow.continueAsNew(project);
            }
            news = false;
            try {
                ProjectWork work = ledger.nextWork(project);
                carryOut(work);
                if (work.kind() == ProjectWork.Kind.SLEEP && !news) {
                    return;
                }
            } catch (ActivityFailure lastingFault) {
                // Callers get an error, and no build waits for a workflow that has ended.
                CancellationScope.throwCanceled();
                ledger.failOpenWork(project);
                if (!news) {
                    throw lastingFault;
                }
            }
        }
    }

    private void carryOut(ProjectWork work) {
        switch (work.kind()) {
            case BUILD, ITERATE -> build(work);
            case ABANDON -> abandon(work);
            case WAKE -> LiveVersion.wake(work.liveFor(Target.Purpose.WAKE), work.paused());
            case RESTART -> LiveVersion.wake(work.liveFor(Target.Purpose.RESTART), work.paused());
            case PAUSE -> SandboxLife.pause(work.lastStep());
            case RECYCLE -> recycle(work);
            case RELEASE -> SandboxLife.release(work.liveFor(Target.Purpose.UPKEEP));
            case PURGE -> ledger.purgeProject(work.project());
            case WAIT -> waitWhileInUse(work);
            case NOTHING -> {}
            // The watcher gets a moment to see that the sandbox sleeps, so that it does not outlive this workflow.
            case SLEEP -> awaitNewsOrWatcher(WATCHER_EXIT, "Let the watcher end");
        }
        if (work.wish() != 0) {
            ledger.fulfilWish(work);
        }
    }

    @Override
    public void lookAgain() {
        news = true;
    }

    private void build(ProjectWork build) {
        if (build.hasAwakeSandbox()) {
            watch(build);
        }
        BuildChild child = new BuildChild(build);
        try {
            while (!child.hasEnded()) {
                Workflow.await(() -> news || child.hasEnded());
                news = false;
                if (!child.hasEnded() && ledger.shouldCancel(build)) {
                    child.cancel();
                }
            }
        } finally {
            // If this workflow is cancelled, so is the child, and it must be left time to compensate.
            child.awaitEnd();
        }
    }

    private void abandon(ProjectWork build) {
        if (build.hasAwakeSandbox()) {
            LiveVersion.rollBack(build);
        } else {
            // A stalled worker can get here with a task that is long over, and a build that is alive. Temporal
            // refuses that task's timer, as it does its rollback.
            Workflow.sleep(Duration.ofMillis(1));
        }
        ledger.failBuild(build, ErrorCode.WORKFLOW_TERMINATED);
    }

    private void recycle(ProjectWork work) {
        boolean paused = SandboxLife.pause(work.liveFor(Target.Purpose.UPKEEP));
        Target live = work.wakeAfterPause();
        LiveVersion.wake(paused ? live : live.in(""), paused);
    }

    /** Returns on a signal, when the watcher has found something, or when the project may have gone idle. */
    private void waitWhileInUse(ProjectWork work) {
        watch(work);
        awaitNewsOrWatcher(Duration.ofMillis(work.idleMillis()), "Pause when idle");
    }

    private void awaitNewsOrWatcher(Duration limit, String summary) {
        ActivityCall.napUntil(limit, summary, () -> news || watcher.isCompleted());
    }

    private void watch(ProjectWork work) {
        if (watcher.isCompleted() || !watched.equals(work.sandbox())) {
            watched = work.sandbox();
            SearchKeys.setSandbox(work.sandboxId());
            watcher = Async.procedure(ActivityCall.watcher()::watchSandbox, work.liveFor(Target.Purpose.UPKEEP));
        }
    }
}
