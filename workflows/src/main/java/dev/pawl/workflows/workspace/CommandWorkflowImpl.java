package dev.pawl.workflows.workspace;

import dev.pawl.domain.build.ErrorCode;
import dev.pawl.workflows.ActivityCall;
import dev.pawl.workflows.Failures;
import dev.pawl.workflows.Target;
import io.temporal.failure.ApplicationFailure;
import io.temporal.failure.TemporalFailure;
import io.temporal.workflow.CancellationScope;
import io.temporal.workflow.Workflow;

public final class CommandWorkflowImpl implements CommandWorkflow {
    private final WorkspaceLedger ledger = ActivityCall.untilDone(WorkspaceLedger.class);

    @Override
    public void run(WorkspaceWork work) {
        try {
            Target workspace = work.kind() == WorkspaceWork.Kind.RUN ? WorkspaceSetup.open(work) : work.target();
            runAndSave(workspace, work.command());
        } catch (TemporalFailure failure) {
            ErrorCode code = CancellationScope.current().isCancelRequested() ? null : Failures.codeOf(failure);
            Failures.regardless(() -> ledger.endCommand(work, code));
            throw failure;
        }
        Failures.regardless(() -> ledger.endCommand(work, null));
    }

    private static void runAndSave(Target workspace, int command) {
        try {
            ActivityCall.COMMAND.run(WorkspaceSteps.class, workspace, steps -> steps.runCommand(workspace, command));
            WorkspaceSetup.save(workspace, command);
        } catch (ApplicationFailure failure) {
            if (Workflow.getVersion("rescue-half-done-work", Workflow.DEFAULT_VERSION, 1) == 1) {
                WorkspaceSetup.rescue(workspace, command, failure);
            }
            throw failure;
        }
    }
}
