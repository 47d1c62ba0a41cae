package dev.pawl.workflows.workspace;

import dev.pawl.domain.build.ErrorCode;
import dev.pawl.workflows.ActivityCall;
import dev.pawl.workflows.Failures;
import dev.pawl.workflows.Target;
import dev.pawl.workflows.sandbox.SandboxLife;
import io.temporal.failure.ApplicationFailure;
import io.temporal.workflow.Workflow;
import java.util.Set;

/** Gets a workspace ready for use, from whatever state it is in. */
final class WorkspaceSetup {
    private static final int SANDBOXES = 3;

    /** No command could mend these, since none could start. */
    private static final Set<ErrorCode> SPOILT =
            Set.of(ErrorCode.SANDBOX_LOST, ErrorCode.DISK_FULL, ErrorCode.FILE_WRITE_FAILED);

    private WorkspaceSetup() {}

    /** What a failed create left is released as the next work, so that the caller hears of the failure first. */
    static Target open(WorkspaceWork work) {
        return open(work.target(), work.paused(), work.command());
    }

    /** A pause and a resume reset the plan's limit on one run. */
    static void recycle(Target workspace) {
        boolean paused = SandboxLife.pause(workspace);
        open(paused ? workspace : workspace.in(""), paused, 0);
    }

    private static Target open(Target known, boolean paused, int command) {
        Target workspace = known;
        for (int attempt = 1; ; attempt++) {
            try {
                if (!workspace.hasSandbox()) {
                    workspace = SandboxLife.withNewKey(workspace);
                    SandboxLife.create(workspace);
                } else if (paused) {
                    SandboxLife.resume(workspace);
                }
                return prepare(workspace, command);
            } catch (ApplicationFailure failure) {
                if (!SPOILT.contains(Failures.codeOf(failure)) || attempt == SANDBOXES) {
                    throw failure;
                }
                SandboxLife.discard(workspace, failure);
                workspace = workspace.in("");
            }
        }
    }

    static void save(Target workspace, int command) {
        ActivityCall.SAVE.run(WorkspaceSteps.class, workspace, steps -> steps.saveWorkspace(workspace, command));
    }

    /** Makes a version of a failed command's work so far. If its sandbox is lost, a new one gets the last save. */
    static void rescue(Target workspace, int command, ApplicationFailure cause) {
        try {
            Target holder = workspace;
            if (Failures.codeOf(cause) == ErrorCode.SANDBOX_LOST) {
                SandboxLife.discard(workspace, cause);
                holder = SandboxLife.withNewKey(workspace);
                SandboxLife.create(holder);
            }
            save(holder, command);
        } catch (ApplicationFailure failure) {
            Workflow.getLogger(WorkspaceSetup.class).info("The next use saves the work: {}", Failures.codeOf(failure));
        }
    }

    /** The last save before a pause or a release. */
    static void close(WorkspaceWork work) {
        if (work.paused()) {
            SandboxLife.resume(work.target());
        }
        save(work.target(), 0);
    }

    private static Target prepare(Target workspace, int command) {
        WorkspaceSteps.Held held = ActivityCall.WRITE.get(
                WorkspaceSteps.class, workspace, steps -> steps.prepareWorkspace(workspace, command));
        Target ready = held.of(workspace);
        if (held.install()) {
            ActivityCall.INSTALL.run(WorkspaceSteps.class, ready, steps -> steps.installInWorkspace(ready, command));
        }
        if (held.services()) {
            ActivityCall.SERVICES.run(WorkspaceSteps.class, ready, steps -> steps.startServices(ready));
        }
        return ready;
    }
}
