package dev.pawl.workflows;

import dev.pawl.domain.ErrorCode;
import dev.pawl.domain.ProjectRef;
import io.temporal.failure.ActivityFailure;
import io.temporal.failure.ApplicationFailure;
import io.temporal.workflow.Async;
import io.temporal.workflow.CancellationScope;
import io.temporal.workflow.ChildWorkflowOptions;
import io.temporal.workflow.Promise;
import io.temporal.workflow.Workflow;
import java.time.Duration;

public final class WorkspaceWorkflowImpl implements WorkspaceWorkflow {
    /** How long a sandbox is kept from a pause or a release for changes that cannot be saved. */
    private static final Duration SAVE_PATIENCE = Duration.ofMinutes(5);

    private static final Duration SAVE_REST = Duration.ofSeconds(10);

    private final WorkspaceLedger ledger = Call.untilDone(WorkspaceLedger.class);
    private boolean news;
    private long lastChoreMillis;

    @Override
    public void run(ProjectRef project) {
        lastChoreMillis = Workflow.currentTimeMillis();
        while (true) {
            CancellationScope.throwCanceled();
            if (Workflow.getInfo().isContinueAsNewSuggested()) {
                Workflow.continueAsNew(project);
            }
            news = false;
            try {
                Chore chore = ledger.nextChore(project);
                carryOut(chore);
                if (chore.kind() == Chore.Kind.SLEEP && !news) {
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

    private void carryOut(Chore chore) {
        Target workspace = chore.target();
        boolean closing = chore.kind() == Chore.Kind.PAUSE || chore.kind() == Chore.Kind.STOP;
        if (closing && chore.unsaved() && !saveOrGiveUp(chore, lastChoreMillis + SAVE_PATIENCE.toMillis())) {
            Workflow.await(SAVE_REST, () -> news);
            return;
        }
        switch (chore.kind()) {
            case RUN, FOLLOW -> command(chore);
            case TEND -> orReport(workspace, () -> Workbench.open(chore));
            case PAUSE -> pause(workspace);
            case STOP -> release(workspace);
            case WAIT -> waitWhileInUse(chore);
            case NOTHING, SLEEP -> {}
        }
        if (chore.wish() != 0) {
            ledger.fulfilWorkspaceWish(chore);
        }
        lastChoreMillis = Workflow.currentTimeMillis();
    }

    @Override
    public void lookAgain() {
        news = true;
    }

    private void command(Chore chore) {
        ProjectRef project = chore.target().project();
        CommandWorkflow child = Workflow.newChildWorkflowStub(
                CommandWorkflow.class,
                ChildWorkflowOptions.newBuilder()
                        .setWorkflowId(project.commandWorkflowId(chore.command()))
                        .setWorkflowTaskTimeout(ProjectWorkflow.TASK_TIMEOUT)
                        .setStaticSummary("Command " + chore.command() + " of " + project.name())
                        .setTypedSearchAttributes(SearchKeys.ofProject(project))
                        .build());
        Workflow.newCancellationScope(scope -> {
                    Promise<Boolean> failed =
                            Async.procedure(child::run, chore).handle((none, failure) -> failure != null);
                    while (!failed.isCompleted()) {
                        Workflow.await(() -> news || failed.isCompleted());
                        news = false;
                        if (!failed.isCompleted() && ledger.isWithdrawn(chore)) {
                            scope.cancel();
                            break;
                        }
                    }
                    if (failed.get() && !scope.isCancelRequested()) {
                        // It may have been terminated, and still be first in the queue. This keeps the retry slow.
                        Workflow.sleep(Duration.ofSeconds(1));
                    }
                })
                .run();
    }

    /** False if it is worth another try. */
    private boolean saveOrGiveUp(Chore chore, long deadlineMillis) {
        try {
            Workbench.close(chore);
            return true;
        } catch (ApplicationFailure failure) {
            ErrorCode code = Failures.codeOf(failure);
            ledger.reportWorkspaceOutage(chore.target(), code);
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

    private static void pause(Target workspace) {
        try {
            Call.PAUSE.run(SandboxSteps.class, workspace, steps -> steps.pauseSandbox(workspace));
        } catch (ApplicationFailure failure) {
            Failures.attempt(() -> Call.RELEASE.run(
                    Compensations.class,
                    workspace,
                    undo -> undo.releaseUnpausedSandbox(workspace, Failures.codeOf(failure))));
        }
    }

    private static void release(Target workspace) {
        Failures.attempt(
                () -> Call.RELEASE.run(SandboxSteps.class, workspace, steps -> steps.releaseSandbox(workspace)));
    }

    /** Returns on a signal, or when the lease is renewed after a while with none. */
    private void waitWhileInUse(Chore chore) {
        if (!Workflow.await(Duration.ofMillis(chore.waitMillis()), () -> news)) {
            Call.untilDone(WorkspaceSteps.class).renewWorkspace(chore.target());
        }
    }
}
