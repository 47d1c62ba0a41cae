package dev.pawl.workflows;

import dev.pawl.domain.ErrorCode;
import io.temporal.failure.TemporalFailure;
import io.temporal.workflow.CancellationScope;

public final class CommandWorkflowImpl implements CommandWorkflow {
    private final WorkspaceLedger ledger = Call.untilDone(WorkspaceLedger.class);

    @Override
    public void run(Chore chore) {
        try {
            Target workspace = chore.kind() == Chore.Kind.RUN ? Workbench.open(chore) : chore.target();
            Call.COMMAND.run(WorkspaceSteps.class, workspace, steps -> steps.runCommand(workspace, chore.command()));
            Workbench.save(workspace, chore.command());
        } catch (TemporalFailure failure) {
            ErrorCode code = CancellationScope.current().isCancelRequested() ? null : Failures.codeOf(failure);
            Failures.regardless(() -> ledger.endCommand(chore, code));
            throw failure;
        }
        Failures.regardless(() -> ledger.endCommand(chore, null));
    }
}
