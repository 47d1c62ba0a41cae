package dev.pawl.activities.preview;

import dev.pawl.activities.data.DataNotices;
import dev.pawl.activities.lint.Linter;
import dev.pawl.activities.sandbox.SandboxFleet;
import dev.pawl.core.sandbox.NotSetUp;
import dev.pawl.core.sandbox.SidecarClient;
import dev.pawl.core.sandbox.SidecarException;
import dev.pawl.domain.build.Build;
import dev.pawl.domain.build.BuildFailure;
import dev.pawl.domain.build.Step;
import dev.pawl.domain.project.ProjectState;
import dev.pawl.e2b.client.E2bException;
import dev.pawl.store.build.BuildProgress;
import dev.pawl.store.build.Builds;
import dev.pawl.store.data.DataOwner;
import dev.pawl.store.database.Transactions;
import dev.pawl.store.project.Event;
import dev.pawl.store.project.Events;
import dev.pawl.store.project.Projects;
import dev.pawl.store.sandbox.SandboxRecord;
import dev.pawl.store.sandbox.Sandboxes;
import dev.pawl.workflows.Target;
import jakarta.inject.Named;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Makes a version that has passed the one that visitors get. */
@Named
record Promotion(
        Transactions transactions,
        Projects projects,
        Builds builds,
        Sandboxes sandboxes,
        Events events,
        BuildProgress progress,
        SandboxFleet fleet,
        DataNotices data,
        Linter linter) {
    private static final Logger LOG = LoggerFactory.getLogger(Promotion.class);

    boolean promote(Target trial) {
        boolean ready = builds.promote(trial.projectId(), trial.version(), trial.sandbox(), trial.epoch());
        if (ready) {
            admitVisitors(trial);
        }
        return ready;
    }

    void serve(Target live) {
        String id = live.projectId();
        transactions.run(id, () -> {
            boolean rebuilt = projects.byId(id)
                    .filter(project -> !live.sandbox().equals(project.sandbox()))
                    .isPresent();
            forgetOutage(id);
            if (sandboxes.serve(id, live.sandbox(), live.epoch()) && rebuilt) {
                events.notice(
                        id,
                        Event.Notice.SANDBOX_REBUILT,
                        "Version " + live.version() + " was rebuilt from the store in a new sandbox, at the same URL."
                                + data.whatIsRestored(new DataOwner(id, SandboxRecord.Role.PREVIEW)));
            }
            progress.endStep(id, live.build(), Step.Name.ROLLBACK, Step.Status.DONE);
        });
        // A stalled worker may have promoted the version that was just undone. Then the project brings that one back.
        if (projects.isLive(id, live.version())) {
            admitVisitors(live);
        }
    }

    /** The error of a wake that failed is old news once one works. That of a broken head is not. */
    private void forgetOutage(String projectId) {
        projects.byId(projectId)
                .filter(project -> project.state() != ProjectState.RUNNING && project.lastError() != null)
                .ifPresent(project -> projects.setLastError(
                        projectId,
                        builds.get(projectId, project.headVersion())
                                .map(Build::error)
                                .orElse(null)));
    }

    /** If this fails the sandbox stays unsettled, and the project repairs it next. */
    private void admitVisitors(Target target) {
        if (sandboxes
                .get(target.sandbox())
                .filter(sandbox -> sandbox.data() == SandboxRecord.Data.DISCARDED)
                .isPresent()) {
            return;
        }
        try {
            SidecarClient sidecar = fleet.handle(target).sidecar();
            sidecar.release(target.epoch());
            sandboxes.settle(target.sandbox(), target.epoch());
            linter.inBackground(target, sidecar);
        } catch (E2bException | SidecarException | NotSetUp | BuildFailure e) {
            LOG.info("Visitors of {} are still held: {}", target.project().workflowId(), e.getMessage());
        }
    }
}
