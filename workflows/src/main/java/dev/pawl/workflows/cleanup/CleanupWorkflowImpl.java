package dev.pawl.workflows.cleanup;

import io.temporal.activity.ActivityOptions;
import io.temporal.common.RetryOptions;
import io.temporal.failure.ActivityFailure;
import io.temporal.failure.ApplicationFailure;
import io.temporal.workflow.CancellationScope;
import io.temporal.workflow.Workflow;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

public final class CleanupWorkflowImpl implements CleanupWorkflow {
    private static final Duration SWEEP_LIMIT = Duration.ofMinutes(5);

    @Override
    public CleanupReport run(CleanupRules rules) {
        Optional<CleanupReport> last = Optional.ofNullable(Workflow.getLastCompletionResult(CleanupReport.class));
        List<Swept> done = new ArrayList<>();
        List<Sweep> failed = new ArrayList<>();
        for (Sweep sweep : Sweep.values()) {
            String resumeAt = last.flatMap(report -> report.of(sweep))
                    .map(Swept::resumeAt)
                    .orElse("");
            try {
                done.add(steps(sweep).sweep(sweep, rules, resumeAt));
            } catch (ActivityFailure failure) {
                CancellationScope.throwCanceled();
                failed.add(sweep);
            }
        }
        done.removeIf(swept -> !swept.isNews() && swept.resumeAt().isEmpty());
        CleanupReport report = new CleanupReport(rules.dryRun(), done);
        log(report);
        if (!failed.isEmpty()) {
            throw ApplicationFailure.newNonRetryableFailure("These sweeps failed: " + failed, "SWEEP_FAILED", report);
        }
        return report;
    }

    /** One attempt, since another would have a cap of its own. The next run is the retry. */
    private static CleanupSteps steps(Sweep sweep) {
        return Workflow.newActivityStub(
                CleanupSteps.class,
                ActivityOptions.newBuilder()
                        .setSummary(sweep.summary())
                        .setStartToCloseTimeout(SWEEP_LIMIT)
                        .setRetryOptions(
                                RetryOptions.newBuilder().setMaximumAttempts(1).build())
                        .build());
    }

    private static void log(CleanupReport report) {
        List<String> news = report.sweeps().stream()
                .filter(Swept::isNews)
                .map(Swept::describe)
                .toList();
        if (!news.isEmpty()) {
            Workflow.getLogger(CleanupWorkflow.class)
                    .info("Cleanup{}: {}", report.dryRun() ? " (dry run)" : "", String.join("; ", news));
        }
    }
}
