package dev.pawl.activities.lint;

import dev.pawl.activities.attempt.StepExecutor;
import dev.pawl.activities.recipe.RecipeCache;
import dev.pawl.activities.site.SiteMap;
import dev.pawl.core.sandbox.SidecarClient;
import dev.pawl.domain.build.Build;
import dev.pawl.domain.build.BuildStatus;
import dev.pawl.store.build.BuildDiagnostics;
import dev.pawl.store.build.BuildDiagnostics.Outcome;
import dev.pawl.store.build.BuildDiagnostics.Status;
import dev.pawl.store.build.Builds;
import dev.pawl.store.version.Trees;
import dev.pawl.workflows.Target;
import jakarta.inject.Named;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Checks the live version once visitors have it. Nothing waits for this but a pause. */
@Named
public record Linter(
        BuildDiagnostics diagnostics, Builds builds, Trees trees, RecipeCache recipes, StepExecutor threads) {
    private static final Logger LOG = LoggerFactory.getLogger(Linter.class);
    private static final Duration LIMIT = Duration.ofMinutes(2);
    private static final Duration HOLDS_A_PAUSE = Duration.ofSeconds(20);

    /** For the verdict to reach its caller, and hot updates their tabs. */
    private static final Duration HEAD_START = Duration.ofMillis(150);

    private static final long POLL_MILLIS = 50;

    public void inBackground(Target live, SidecarClient sidecar) {
        threads.service().execute(() -> {
            try {
                Thread.sleep(HEAD_START);
                if (!diagnostics.isDone(live.projectId(), live.version())) {
                    diagnostics.keep(live.projectId(), live.version(), run(live, sidecar));
                }
            } catch (InterruptedException _) {
                Thread.currentThread().interrupt();
            } catch (RuntimeException e) {
                LOG.info("No diagnostics for {}: {}", live.project().buildWorkflowId(live.version()), e.getMessage());
            }
        });
    }

    private Outcome run(Target live, SidecarClient sidecar) {
        LintPlan plan = new LintPlan(new SiteMap(trees.at(live.project(), live.version()), recipes.recipe(live)));
        UnaryOperator<String> mask = recipes.mask(live);
        return plan.script()
                .map(script -> sidecar.diagnose(live.epoch(), script, LIMIT))
                .orElse(Optional.of(""))
                .map(output -> new Outcome(Status.DONE, plan.read(mask.apply(output))))
                .orElse(new Outcome(Status.SKIPPED, List.of()));
    }

    /** A pause straight after the verdict would cut the checkers off. A build that is waiting matters more. */
    public void awaitBeforePause(Target live) throws InterruptedException {
        String id = live.projectId();
        Instant end = builds.get(id, live.version())
                .map(Build::endedAt)
                .orElse(Instant.EPOCH)
                .plus(HOLDS_A_PAUSE);
        while (Instant.now().isBefore(end)
                && diagnostics.get(id, live.version()).isEmpty()
                && builds.versionsWith(id, BuildStatus.QUEUED).isEmpty()) {
            Thread.sleep(POLL_MILLIS);
        }
    }
}
