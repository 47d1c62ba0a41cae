package dev.pawl.core.build;

import dev.pawl.core.ProjectLookup;
import dev.pawl.core.ProjectWatches;
import dev.pawl.domain.WireNames;
import dev.pawl.domain.build.Build;
import dev.pawl.domain.build.BuildStatus;
import dev.pawl.domain.build.Diagnostic;
import dev.pawl.domain.project.Project;
import dev.pawl.store.build.BuildDiagnostics;
import dev.pawl.store.build.BuildDiagnostics.Outcome;
import dev.pawl.store.build.BuildDiagnostics.Status;
import dev.pawl.store.build.Builds;
import jakarta.inject.Named;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;

/** Reports what the checkers found after a version passed. It wakes nothing. */
@Named
public record DiagnosticsService(
        BuildDiagnostics diagnostics, Builds builds, ProjectLookup lookups, ProjectWatches watches) {
    /** Longer than the checkers may take. After that, the worker that ran them has died. */
    private static final Duration GIVEN_UP = Duration.ofSeconds(150);

    public CompletableFuture<DiagnosticsView> get(String tenant, String name, String version, Duration wait) {
        Project project = lookups.project(tenant, name);
        return await(project, ProjectLookup.version(project, version), wait)
                .thenApply(outcome -> new DiagnosticsView(WireNames.name(outcome.status()), outcome.diagnostics()));
    }

    /** Those that the last version to pass before it did not have. Lines move, so they are not compared. */
    public CompletableFuture<List<Diagnostic>> added(String tenant, String name, int version, Duration wait) {
        Project project = lookups.project(tenant, name);
        return await(project, version, wait).thenApply(outcome -> {
            List<String> old = builds
                    .readyBefore(project.id(), version)
                    .flatMap(before -> diagnostics.get(project.id(), before))
                    .stream()
                    .flatMap(before -> before.diagnostics().stream())
                    .map(each -> each.file() + " " + each.message())
                    .collect(Collectors.toCollection(ArrayList::new));
            return outcome.diagnostics().stream()
                    .filter(each -> !old.remove(each.file() + " " + each.message()))
                    .toList();
        });
    }

    private CompletableFuture<Outcome> await(Project project, int version, Duration wait) {
        return watches.until(
                project.id(), wait, () -> outcome(project, version), outcome -> outcome.status() != Status.RUNNING);
    }

    private Outcome outcome(Project project, int version) {
        Build build = lookups.build(project, version);
        Instant ended = build.endedAt();
        boolean mayCome = !build.status().hasEnded()
                || (build.status() == BuildStatus.READY
                        && ended != null
                        && ended.plus(GIVEN_UP).isAfter(Instant.now()));
        return diagnostics
                .get(project.id(), version)
                .orElse(new Outcome(mayCome ? Status.RUNNING : Status.SKIPPED, List.of()));
    }
}
