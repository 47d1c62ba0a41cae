package dev.pawl.activities.workspace;

import dev.pawl.activities.attempt.Attempt;
import dev.pawl.activities.data.DataKeeper;
import dev.pawl.activities.sandbox.SandboxFleet;
import dev.pawl.activities.sandbox.SandboxWatcher;
import dev.pawl.activities.sandbox.ServiceKeeper;
import dev.pawl.core.sandbox.SandboxHandle;
import dev.pawl.store.command.Workspace;
import dev.pawl.store.command.Workspaces;
import dev.pawl.store.database.ChangeNotices;
import dev.pawl.store.sandbox.Sandboxes;
import dev.pawl.workflows.Target;
import dev.pawl.workflows.workspace.WorkspaceSteps;
import jakarta.inject.Named;
import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Stays with a workspace that runs services, and saves what is edited through them. Temporal Cloud would bill the
 * workflow for each look.
 */
@Named
record WorkspaceWatcher(
        Workspaces workspaces,
        Sandboxes sandboxes,
        ChangeNotices changes,
        SandboxFleet fleet,
        SandboxWatcher handOvers,
        WorkspaceFiles files,
        DataKeeper data,
        ServiceKeeper services) {
    private static final Logger LOG = LoggerFactory.getLogger(WorkspaceWatcher.class);

    /** How soon an edit that was made through a service becomes a version. */
    private static final Duration TEND_EVERY = Duration.ofMinutes(1);

    /** The net for a change whose notice was lost. */
    private static final long POLL_MILLIS = 2000;

    /** Returns when later work has the sandbox, when the workflow must tend it, or to hand over to another worker. */
    void watch(Target workspace, Attempt attempt) throws InterruptedException {
        String id = workspace.projectId();
        Semaphore news = new Semaphore(0);
        handOvers.endOnHandOver(attempt);
        attempt.whenOver(news::release);
        Instant tendedAt = workspaces.get(id).map(Workspace::tendedAt).orElse(Instant.EPOCH);
        try (ChangeNotices.Subscription _ = changes.subscribe(id, news::release)) {
            while (!attempt.isOver() && isUndisturbed(workspace)) {
                if (tendedAt.plus(TEND_EVERY).isBefore(Instant.now())) {
                    tendedAt = Instant.now();
                    if (!tend(workspace)) {
                        workspaces.askToTend(id);
                        return;
                    }
                }
                if (news.tryAcquire(POLL_MILLIS, TimeUnit.MILLISECONDS)) {
                    news.drainPermits();
                }
            }
        }
    }

    private boolean isUndisturbed(Target workspace) {
        return sandboxes
                .held(workspace.sandbox())
                .filter(sandbox ->
                        sandbox.epoch() == workspace.epoch() && sandbox.state().isAwake())
                .isPresent();
    }

    /** False after a fault, or if an install is due. The workflow has the time limits and the repairs for those. */
    private boolean tend(Target workspace) {
        try {
            data.noteUse(fleet.take(workspace));
            SandboxHandle handle = fleet.handle(workspace);
            WorkspaceSteps.Held held = files.prepare(workspace, 0, handle, true);
            if (held.install()) {
                return false;
            }
            data.save(workspace, handle);
            services.inWorkspace(held.of(workspace), handle);
            return true;
        } catch (RuntimeException e) {
            LOG.info(
                    "Could not tend the workspace of {}: {}",
                    workspace.project().workflowId(),
                    e.getClass().getSimpleName());
            return false;
        }
    }
}
