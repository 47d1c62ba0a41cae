package dev.pawl.activities.preview;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Maps;
import dev.pawl.activities.ActivitySettings;
import dev.pawl.activities.check.CheckResult;
import dev.pawl.activities.check.Judge;
import dev.pawl.activities.check.ModelSlips;
import dev.pawl.activities.framework.Framework;
import dev.pawl.activities.recipe.RecipeCache;
import dev.pawl.activities.site.Route;
import dev.pawl.activities.site.SiteMap;
import dev.pawl.core.sandbox.CheckRequest;
import dev.pawl.core.sandbox.Observation;
import dev.pawl.domain.build.Build;
import dev.pawl.domain.build.BuildError;
import dev.pawl.domain.build.Findings;
import dev.pawl.domain.build.Warning;
import dev.pawl.domain.project.Project;
import dev.pawl.domain.version.FileChange;
import dev.pawl.domain.version.SourceFiles;
import dev.pawl.store.build.BuildProgress;
import dev.pawl.store.build.Builds;
import dev.pawl.store.project.Projects;
import dev.pawl.store.version.Trees;
import dev.pawl.workflows.Needs;
import dev.pawl.workflows.Target;
import jakarta.inject.Named;
import java.time.Duration;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Says which pages the sidecar is to open, has them judged, and stores what was found. */
@Named
record VersionChecks(
        Projects projects,
        Builds builds,
        BuildProgress progress,
        Trees trees,
        RecipeCache recipes,
        ActivitySettings settings) {
    private static final Bound FIRST_BUILD = new Bound(100, Duration.ofSeconds(45));
    private static final Bound EDIT = new Bound(20, Duration.ofSeconds(15));

    /** How many further pages are opened, and for how long another is begun. */
    private record Bound(int pages, Duration time) {}

    SiteMap site(Target target) {
        return new SiteMap(trees.at(target.project(), target.version()), recipes.recipe(target));
    }

    /** The faults that the files show by themselves, before any sandbox has them. */
    Optional<BuildError> inspect(Target trial) {
        int live = liveVersion(trial);
        SourceFiles files = trees.at(trial.project(), trial.version());
        Set<String> changed = changed(trial, live);
        List<BuildError> errors = ModelSlips.wrappings(files, changed);
        Findings findings = new Findings(List.of(), errors, Map.of(), List.of());
        keep(
                trial,
                new CheckResult(findings, ModelSlips.placeholders(files, changed, trees.at(trial.project(), live))));
        return errors.stream().findFirst();
    }

    /** It depends on what differs from live, and not on which sandbox the version is tried in. */
    CheckResult trial(Target trial, SiteMap site, Needs needs, Function<CheckRequest, Observation> browser) {
        int live = liveVersion(trial);
        Set<String> changed = changed(trial, live);
        Findings known = findings(trial, live);
        Bound bound = live == 0 ? FIRST_BUILD : EDIT;
        List<String> checkPaths =
                recipes.settings(trial.project(), trial.version()).checkPaths();
        List<Route> routes = site.affectedBy(changed).stream()
                .filter(route -> !checkPaths.contains(route.name()))
                .limit(bound.pages)
                .toList();
        Observation seen = browser.apply(request(trial, site, needs, checkPaths, routes, known, bound));
        CheckResult verdict = new Judge(site, changed, live == 0 ? null : known).judge(seen);
        keep(trial, verdict);
        return verdict;
    }

    /** Looks at "/" of a live version. After a failed trial, it also notes whether live has that one's faults too. */
    Observation live(Target live, SiteMap site, Needs needs, Function<CheckRequest, Observation> browser) {
        Findings failed = findings(live, live.build());
        List<Route> suspects = failed.suspects().stream()
                .map(key -> key.startsWith("/")
                        ? key
                        : requireNonNull(failed.pages().get(key)).path())
                .filter(key -> !key.equals(Route.ROOT))
                .distinct()
                .flatMap(key -> Stream.ofNullable(site.routes().get(key)))
                .toList();
        Observation seen = browser.apply(request(live, site, needs, List.of(), suspects, failed, EDIT));
        if (!failed.suspects().isEmpty()) {
            Findings known = findings(live, live.version());
            Findings now = new Judge(site, Set.of(), known).judge(seen).findings();
            progress.reviseFindings(live.projectId(), live.version(), known.withPages(now.pages()));
        }
        return seen;
    }

    List<String> suspects(Target trial) {
        return findings(trial, trial.version()).suspects();
    }

    /** Whether a trial failed only on pages that live has since been seen to have broken too. */
    boolean failedOnOldFaults(Target trial) {
        List<String> suspects = suspects(trial);
        return !suspects.isEmpty() && suspects.stream().allMatch(findings(trial, liveVersion(trial))::hasBroken);
    }

    private CheckRequest request(
            Target target,
            SiteMap site,
            Needs needs,
            List<String> checkPaths,
            List<Route> routes,
            Findings known,
            Bound bound) {
        return new CheckRequest(
                target.epoch(),
                checkPaths,
                needs.start() ? List.of() : List.copyOf(changed(target, needs.from())),
                routes.stream()
                        .map(route -> route.toOpen(example(route, known)))
                        .toList(),
                bound.time.toMillis(),
                site.rule(Framework::loadingScreen).orElse(null),
                site.rule(Framework::compiler).map(Framework.Compiler::ended).orElse(null),
                settings.checkLimit().toMillis());
    }

    private static @Nullable String example(Route route, Findings known) {
        return Optional.ofNullable(known.pages().get(route.name()))
                .map(Findings.Page::path)
                .orElse(null);
    }

    private void keep(Target trial, CheckResult verdict) {
        UnaryOperator<String> mask = recipes.mask(trial);
        Findings found = verdict.findings();
        if (!found.equals(Findings.NONE)) {
            List<BuildError> errors =
                    found.errors().stream().map(error -> error.mapText(mask)).toList();
            // The example of a dynamic route comes from a link, which may hold a secret.
            Map<String, Findings.Page> pages = Maps.filterEntries(
                    found.pages(),
                    page -> found.suspects().contains(page.getKey())
                            || mask.apply(page.getValue().path())
                                    .equals(page.getValue().path()));
            progress.keepFindings(
                    trial.projectId(),
                    trial.build(),
                    new Findings(found.checkedPaths().stream().map(mask).toList(), errors, pages, found.suspects()));
        }
        progress.warn(
                trial.projectId(),
                trial.build(),
                verdict.warnings().stream()
                        .map(warning -> new Warning(warning.code(), mask.apply(warning.message())))
                        .toList());
    }

    private Set<String> changed(Target target, int from) {
        return trees.diff(target.projectId(), from, target.version()).stream()
                .map(FileChange::path)
                .collect(Collectors.toCollection(LinkedHashSet::new));
    }

    private Findings findings(Target target, int version) {
        return builds.get(target.projectId(), version).map(Build::findings).orElse(Findings.NONE);
    }

    private int liveVersion(Target target) {
        return projects.byId(target.projectId()).map(Project::liveVersion).orElse(0);
    }
}
