package dev.pawl.workflows.workspace;

import dev.pawl.domain.build.ErrorCode;
import dev.pawl.workflows.ActivityCall;
import dev.pawl.workflows.Failures;
import dev.pawl.workflows.Target;
import io.temporal.failure.TemporalFailure;
import io.temporal.workflow.CancellationScope;

public final class CommandWorkflowImpl implements CommandWorkflow {
    private final WorkspaceLedger ledger = ActivityCall.untilDone(WorkspaceLedger.class);

    @Override
    public void run(WorkspaceWork work) {
        try {
            Target workspace = work.kind() == WorkspaceWork.Kind.RUN ? WorkspaceSetup.open(work) : work.target();
            ActivityCall.COMMAND.run(
                    WorkspaceSteps.class, workspace, steps -> steps.runCommand(workspace, work.command()));
            WorkspaceSetup.save(workspace, work.command());
        } catch (TemporalFailure failure) {
            ErrorCode code = CancellationScope.current().isCancelRequested() ? null : Failures.codeOf(failure);
            Failures.regardless(() -> ledger.endCommand(work, code));
            throw failure;
        }
        Failures.regardless(() -> ledger.endCommand(work, null));
    }
}
