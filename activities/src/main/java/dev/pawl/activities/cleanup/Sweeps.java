package dev.pawl.activities.cleanup;

import dev.pawl.domain.project.ProjectRef;
import dev.pawl.store.project.Projects;
import dev.pawl.store.upkeep.HealthQueries;
import dev.pawl.store.upkeep.Leftovers;
import dev.pawl.store.upkeep.Leftovers.Aged;
import dev.pawl.store.webhook.Deliveries;
import dev.pawl.workflows.cleanup.CleanupRules;
import dev.pawl.workflows.cleanup.CleanupSteps;
import dev.pawl.workflows.cleanup.Sweep;
import dev.pawl.workflows.cleanup.Swept;
import io.temporal.activity.Activity;
import io.temporal.api.enums.v1.WorkflowExecutionStatus;
import io.temporal.client.WorkflowClient;
import io.temporal.client.WorkflowNotFoundException;
import jakarta.inject.Named;
import java.time.Instant;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;

@Named
public record Sweeps(
        HealthQueries vitals,
        Leftovers leftovers,
        Projects projects,
        SandboxSweeps sandboxSweeps,
        SpareSweeps spares,
        RowSweeps rows)
        implements CleanupSteps {

    @Override
    public Swept sweep(Sweep sweep, CleanupRules rules, String resumeAt) {
        Swept swept = run(sweep, rules, resumeAt);
        if (!rules.dryRun() && swept.failed() == 0) {
            vitals.sweepSucceeded(sweep.name());
        }
        return swept;
    }

    private Swept run(Sweep sweep, CleanupRules rules, String resumeAt) {
        Instant now = Instant.now();
        Instant settled = now.minus(rules.grace());
        return switch (sweep) {
            case STALLED_PROJECTS -> tallied(sweep, rules, this::stalledProjects);
            case RELEASED_SANDBOXES -> tallied(sweep, rules, tally -> sandboxSweeps.released(tally, settled));
            case STRAY_SANDBOXES -> tallied(sweep, rules, tally -> sandboxSweeps.stray(tally, settled));
            case UNPAUSED_SANDBOXES -> tallied(sweep, rules, tally -> sandboxSweeps.unpaused(tally, settled));
            case LONG_PAUSED_SANDBOXES ->
                tallied(sweep, rules, tally -> {
                    sandboxSweeps.longPaused(tally, now.minus(rules.keepPaused()));
                    sandboxSweeps.ofCopies(tally, now.minus(rules.keepPaused().multipliedBy(2)));
                });
            case SPARES -> tallied(sweep, rules, spares::retire);
            case SNAPSHOTS -> tallied(sweep, rules, spares::snapshots);
            case LOGS -> rows.aged(sweep, rules, now.minus(rules.keepLogs()), Aged.OUTPUT, Aged.EVENTS);
            case DELIVERIES -> rows.aged(sweep, rules, now.minus(Deliveries.KEPT_FOR), Aged.DELIVERIES);
            case SCREENSHOTS -> rows.aged(sweep, rules, now.minus(rules.keepScreenshots()), Aged.SCREENSHOTS);
            case FAULTS -> rows.aged(sweep, rules, settled, Aged.FAULTS);
            case CONTENTS -> rows.contents(rules, settled, resumeAt);
        };
    }

    private static Swept tallied(Sweep sweep, CleanupRules rules, Consumer<SweepTally> body) {
        SweepTally tally = new SweepTally(sweep, rules.dryRun(), rules.maxSandboxes());
        body.accept(tally);
        return tally.result();
    }

    /** A signal is all that it takes: the new workflow finds in the store what the last one left undone. */
    private void stalledProjects(SweepTally tally) {
        nudgeUnlessRunning(tally, leftovers.awakeProjects(), ProjectRef::workflowId);
        nudgeUnlessRunning(tally, leftovers.awakeWorkspaces(), ProjectRef::workspaceWorkflowId);
    }

    private void nudgeUnlessRunning(SweepTally tally, List<ProjectRef> awake, Function<ProjectRef, String> workflowId) {
        WorkflowClient temporal = Activity.getExecutionContext().getWorkflowClient();
        for (ProjectRef project : awake) {
            if (!isRunning(temporal, workflowId.apply(project))) {
                tally.act(workflowId.apply(project), () -> {
                    projects.nudge(project.id());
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
