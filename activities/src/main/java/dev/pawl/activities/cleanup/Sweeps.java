package dev.pawl.activities.cleanup;

import dev.pawl.domain.ProjectRef;
import dev.pawl.e2b.client.E2bClient;
import dev.pawl.store.Deliveries;
import dev.pawl.store.Leftovers.Aged;
import dev.pawl.store.Store;
import dev.pawl.workflows.cleanup.CleanupRules;
import dev.pawl.workflows.cleanup.CleanupSteps;
import dev.pawl.workflows.cleanup.Sweep;
import dev.pawl.workflows.cleanup.Swept;
import io.temporal.activity.Activity;
import io.temporal.api.enums.v1.WorkflowExecutionStatus;
import io.temporal.client.WorkflowClient;
import io.temporal.client.WorkflowNotFoundException;
import java.time.Instant;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;

public final class Sweeps implements CleanupSteps {
    private final Store store;
    private final SandboxSweeps sandboxes;
    private final LayerSweeps layers;
    private final RowSweeps rows;

    public Sweeps(Store store, E2bClient e2b) {
        this.store = store;
        sandboxes = new SandboxSweeps(store, e2b);
        layers = new LayerSweeps(store, e2b);
        rows = new RowSweeps(store.leftovers());
    }

    @Override
    public Swept sweep(Sweep sweep, CleanupRules rules, String resumeAt) {
        Swept swept = run(sweep, rules, resumeAt);
        if (!rules.dryRun() && swept.failed() == 0) {
            store.vitals().sweepSucceeded(sweep.name());
        }
        return swept;
    }

    private Swept run(Sweep sweep, CleanupRules rules, String resumeAt) {
        Instant now = Instant.now();
        Instant settled = now.minus(rules.grace());
        return switch (sweep) {
            case STALLED_PROJECTS -> tallied(sweep, rules, this::stalledProjects);
            case RELEASED_SANDBOXES -> tallied(sweep, rules, tally -> sandboxes.released(tally, settled));
            case STRAY_SANDBOXES -> tallied(sweep, rules, tally -> sandboxes.stray(tally, settled));
            case UNPAUSED_SANDBOXES -> tallied(sweep, rules, tally -> sandboxes.unpaused(tally, settled));
            case LONG_PAUSED_SANDBOXES ->
                tallied(sweep, rules, tally -> sandboxes.longPaused(tally, now.minus(rules.keepPaused())));
            case LAYERS -> tallied(sweep, rules, layers::retire);
            case SNAPSHOTS -> tallied(sweep, rules, tally -> layers.snapshots(tally, rules.dryRun()));
            case LOGS -> rows.aged(sweep, rules, Aged.LOGS, now.minus(rules.keepLogs()));
            case DELIVERIES -> rows.aged(sweep, rules, Aged.DELIVERIES, now.minus(Deliveries.KEPT_FOR));
            case SCREENSHOTS -> rows.aged(sweep, rules, Aged.SCREENSHOTS, now.minus(rules.keepScreenshots()));
            case FAULTS -> rows.aged(sweep, rules, Aged.FAULTS, settled);
            case CONTENTS -> rows.contents(rules, settled, resumeAt);
        };
    }

    private static Swept tallied(Sweep sweep, CleanupRules rules, Consumer<Tally> body) {
        Tally tally = new Tally(sweep, rules.dryRun(), rules.maxSandboxes());
        body.accept(tally);
        return tally.result();
    }

    /** A signal is all that it takes: the new workflow finds in the store what the last one left undone. */
    private void stalledProjects(Tally tally) {
        nudgeUnlessRunning(tally, store.leftovers().awakeProjects(), ProjectRef::workflowId);
        nudgeUnlessRunning(tally, store.leftovers().awakeWorkspaces(), ProjectRef::workspaceWorkflowId);
    }

    private void nudgeUnlessRunning(Tally tally, List<ProjectRef> projects, Function<ProjectRef, String> workflowId) {
        WorkflowClient temporal = Activity.getExecutionContext().getWorkflowClient();
        for (ProjectRef project : projects) {
            if (!isRunning(temporal, workflowId.apply(project))) {
                tally.act(workflowId.apply(project), () -> {
                    store.projects().nudge(project.id());
                    return true;
                });
            }
        }
    }

    private static boolean isRunning(WorkflowClient temporal, String workflowId) {
        try {
            return temporal.newUntypedWorkflowStub(workflowId).describe().getStatus()
                    == WorkflowExecutionStatus.WORKFLOW_EXECUTION_STATUS_RUNNING;
        } catch (WorkflowNotFoundException pastItsRetention) {
            return false;
        }
    }
}
