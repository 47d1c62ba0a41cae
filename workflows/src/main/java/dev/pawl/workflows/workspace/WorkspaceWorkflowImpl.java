package dev.pawl.workflows.workspace;

import dev.pawl.domain.build.ErrorCode;
import dev.pawl.domain.project.ProjectRef;
import dev.pawl.workflows.ActivityCall;
import dev.pawl.workflows.Failures;
import dev.pawl.workflows.SearchKeys;
import dev.pawl.workflows.Target;
import dev.pawl.workflows.preview.ProjectWorkflow;
import dev.pawl.workflows.sandbox.SandboxLife;
import io.temporal.failure.ActivityFailure;
import io.temporal.failure.ApplicationFailure;
import io.temporal.workflow.Async;
import io.temporal.workflow.CancellationScope;
import io.temporal.workflow.ChildWorkflowOptions;
import io.temporal.workflow.Promise;
import io.temporal.workflow.Workflow;
import java.time.Duration;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

public final class WorkspaceWorkflowImpl implements WorkspaceWorkflow {
    /** How long a pause or a release waits for changes to become a version. After that they are kept as data. */
    private static final Duration SAVE_PATIENCE = Duration.ofMinutes(5);

    private static final Duration SAVE_REST = Duration.ofSeconds(10);

    /** A watcher that takes longer is slow or has lost its worker, and its epoch keeps it from doing harm. */
    private static final Duration WATCHER_EXIT = Duration.ofSeconds(3);

    private final WorkspaceLedger ledger = ActivityCall.untilDone(WorkspaceLedger.class);
    private boolean news;
    private long lastWorkMillis;
    private @Nullable Target watched;
    private Promise<?> watcher = Workflow.newPromise(true);

    @Override
    public void run(ProjectRef project) {
        lastWorkMillis = Workflow.currentTimeMillis();
        while (true) {
            CancellationScope.throwCanceled();
            if (Workflow.getInfo().isContinueAsNewSuggested()) {
                Workflow.continueAsNew(project);
            }
            news = false;
            try {
                WorkspaceWork work = ledger.nextWorkspaceWork(project);
                carryOut(work);
                if (work.kind() == WorkspaceWork.Kind.SLEEP && !news) {
                    return;
                }
            } catch (ActivityFailure lastingFault) {
                CancellationScope.throwCanceled();
                ledger.failOpenCommands(project);
                if (!news) {
                    throw lastingFault;
                }
            }
        }
    }

    private void carryOut(WorkspaceWork work) {
        Target workspace = work.target();
        if (work.kind() != WorkspaceWork.Kind.WATCH && watched != null) {
            watched = null;
            ActivityCall.napUntil(WATCHER_EXIT, "Let the watcher end", watcher::isCompleted);
        }
        boolean closing = Set.of(WorkspaceWork.Kind.RECYCLE, WorkspaceWork.Kind.PAUSE, WorkspaceWork.Kind.STOP)
                .contains(work.kind());
        if (closing && work.unsaved() && !saveOrGiveUp(work, lastWorkMillis + SAVE_PATIENCE.toMillis())) {
            Workflow.await(SAVE_REST, () -> news);
            return;
        }
        switch (work.kind()) {
            case RUN, FOLLOW -> command(work);
            case TEND -> orReport(workspace, () -> WorkspaceSetup.open(work));
            case RECYCLE -> orReport(workspace, () -> WorkspaceSetup.recycle(workspace));
            case PAUSE -> SandboxLife.pause(workspace);
            case STOP -> SandboxLife.release(workspace);
            case WAIT -> waitWhileInUse(work);
            case WATCH -> watch(work);
            case NOTHING, SLEEP -> {}
        }
        if (work.wish() != 0) {
            ledger.fulfilWorkspaceWish(work);
        }
        lastWorkMillis = Workflow.currentTimeMillis();
    }

    @Override
    public void lookAgain() {
        news = true;
    }

    private void command(WorkspaceWork work) {
        ProjectRef project = work.target().project();
        CommandWorkflow child = Workflow.newChildWorkflowStub(
                CommandWorkflow.class,
                ChildWorkflowOptions.newBuilder()
                        .setWorkflowId(project.commandWorkflowId(work.command()))
                        .setWorkflowTaskTimeout(ProjectWorkflow.TASK_TIMEOUT)
                        .setStaticSummary("Command " + work.command() + " of " + project.name())
                        .setTypedSearchAttributes(SearchKeys.ofProject(project))
                        .build());
        Workflow.newCancellationScope(scope -> {
                    Promise<Optional<RuntimeException>> end =
                            Async.procedure(child::run, work).handle((_, failure) -> Optional.ofNullable(failure));
                    while (!end.isCompleted()) {
                        Workflow.await(() -> news || end.isCompleted());
                        news = false;
                        if (!end.isCompleted() && ledger.isWithdrawn(work)) {
                            scope.cancel();
                            break;
                        }
                    }
                    end.get().filter(_ -> !scope.isCancelRequested()).ifPresent(this::afterFailedCommand);
                })
                .run();
    }

    private void afterFailedCommand(RuntimeException failure) {
        // It may have been terminated, and still be first in the queue. This keeps the retry slow.
        Workflow.sleep(Duration.ofSeconds(1));
        // Its end could not be stored, so another try would only meet the same fault.
        if (failure.getCause() instanceof ActivityFailure lastingFault
                && Workflow.getVersion("end-after-lasting-fault", Workflow.DEFAULT_VERSION, 1) == 1) {
            throw lastingFault;
        }
    }

    /** False if it is worth another try. */
    private boolean saveOrGiveUp(WorkspaceWork work, long deadlineMillis) {
        try {
            WorkspaceSetup.close(work);
            return true;
        } catch (ApplicationFailure failure) {
            ErrorCode code = Failures.codeOf(failure);
            ledger.reportWorkspaceOutage(work.target(), code);
            return code == ErrorCode.SANDBOX_LOST || Workflow.currentTimeMillis() > deadlineMillis;
        }
    }

    private void orReport(Target workspace, Runnable work) {
        try {
            work.run();
        } catch (ApplicationFailure failure) {
            ledger.reportWorkspaceOutage(workspace, Failures.codeOf(failure));
        }
    }

    /** Returns on a signal, when the watcher has found something, or when the workspace may have gone idle. */
    private void watch(WorkspaceWork work) {
        Target workspace = work.target();
        if (watcher.isCompleted() || watched == null || watched.epoch() != workspace.epoch()) {
            watched = workspace;
            watcher = Async.procedure(ActivityCall.workspaceWatcher(WorkspaceSteps.class)::watchWorkspace, workspace);
        }
        ActivityCall.napUntil(
                Duration.ofMillis(work.waitMillis()), "Pause when idle", () -> news || watcher.isCompleted());
    }

    /** Returns on a signal, or when the lease is renewed after a while with none. */
    private void waitWhileInUse(WorkspaceWork work) {
        if (!Workflow.await(Duration.ofMillis(work.waitMillis()), () -> news)) {
            ActivityCall.untilDone(WorkspaceSteps.class).renewWorkspace(work.target());
        }
    }
}
