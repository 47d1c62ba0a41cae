package dev.pawl.workflows;

import dev.pawl.domain.ErrorCode;
import io.temporal.failure.ApplicationFailure;
import io.temporal.workflow.Workflow;
import java.util.Set;

/** Gets a workspace ready for use, from whatever state it is in. */
final class Workbench {
    private static final int SANDBOXES = 3;

    /** No command could mend these, since none could start. What was unsaved has been saved, if it could be. */
    private static final Set<ErrorCode> SPOILT =
            Set.of(ErrorCode.SANDBOX_LOST, ErrorCode.DISK_FULL, ErrorCode.FILE_WRITE_FAILED);

    private Workbench() {}

    /** What a failed create left is released as the next chore, so that the caller hears of the failure first. */
    static Target open(Chore chore) {
        Target workspace = chore.target();
        for (int attempt = 1; ; attempt++) {
            try {
                if (!workspace.hasSandbox()) {
                    workspace = workspace.in(Workflow.randomUUID().toString().replace("-", ""));
                    create(workspace);
                } else if (chore.paused()) {
                    resume(workspace);
                }
                return prepare(workspace, chore.command());
            } catch (ApplicationFailure failure) {
                if (!SPOILT.contains(Failures.codeOf(failure)) || attempt == SANDBOXES) {
                    throw failure;
                }
                Pipeline.discard(workspace, failure);
                workspace = workspace.in("");
            }
        }
    }

    static void save(Target workspace, int command) {
        Call.SAVE.run(WorkspaceSteps.class, workspace, steps -> steps.saveWorkspace(workspace, command));
    }

    /** The last save before a pause or a release. */
    static void close(Chore chore) {
        if (chore.paused()) {
            resume(chore.target());
        }
        save(chore.target(), 0);
    }

    private static void create(Target workspace) {
        Pipeline.whenPlanAllows(() -> SearchKeys.setSandbox(
                Call.CREATE.get(SandboxSteps.class, workspace, steps -> steps.createSandbox(workspace))));
    }

    private static void resume(Target workspace) {
        Pipeline.whenPlanAllows(
                () -> Call.RESUME.run(SandboxSteps.class, workspace, steps -> steps.resumeSandbox(workspace)));
    }

    private static Target prepare(Target workspace, int command) {
        WorkspaceSteps.Held held =
                Call.WRITE.get(WorkspaceSteps.class, workspace, steps -> steps.prepareWorkspace(workspace, command));
        Target ready = new Target(
                workspace.project(), held.version(), workspace.sandbox(), workspace.epoch(), workspace.purpose(), 0);
        if (held.install()) {
            Call.INSTALL.run(WorkspaceSteps.class, ready, steps -> steps.installInWorkspace(ready, command));
        }
        if (held.services()) {
            Call.SERVICES.run(WorkspaceSteps.class, ready, steps -> steps.startServices(ready));
        }
        return ready;
    }
}
