package dev.pawl.activities.sandbox;

import dev.pawl.activities.data.DataRewinds;
import dev.pawl.activities.recipe.RecipeCache;
import dev.pawl.domain.build.Build;
import dev.pawl.domain.build.BuildError;
import dev.pawl.domain.project.Project;
import dev.pawl.domain.project.ProjectRef;
import dev.pawl.domain.project.Wish;
import dev.pawl.store.build.Builds;
import dev.pawl.store.database.Transactions;
import dev.pawl.store.project.Event;
import dev.pawl.store.project.Events;
import dev.pawl.store.project.Projects;
import dev.pawl.store.sandbox.SandboxRecord;
import dev.pawl.store.sandbox.Sandboxes;
import dev.pawl.workflows.Target;
import jakarta.inject.Named;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Optional;

/**
 * What happens when the live version's server dies. It is always restarted. If it may be dying by itself, the restart
 * is on probation: visitors are held for as long as it lived before, so that none of them can be the cause.
 */
@Named
public record Crashes(
        Transactions transactions,
        Projects projects,
        Builds builds,
        Sandboxes sandboxes,
        Events events,
        DataRewinds rewinds,
        RecipeCache recipes) {
    private static final int RESTARTS = 3;

    /** A server that lived longer than this is only restarted, since visitors cannot be held for so long. */
    private static final Duration SOON = Duration.ofSeconds(30);

    private static final Duration MARGIN = Duration.ofSeconds(2);

    /** A version that has been live for longer than this is not taken back. */
    private static final Duration RECENT = Duration.ofMinutes(5);

    /** @param byAVisit whether it died while it served a visitor's request */
    void report(ProjectRef project, SandboxRecord sandbox, BuildError cause, boolean byAVisit) {
        int live = projects.byId(project.id()).map(Project::liveVersion).orElse(0);
        BuildError error = cause.mapText(recipes.mask(project, live));
        projects.setLastError(project.id(), error);
        events.notice(
                project.id(),
                Event.Notice.SERVER_CRASHED,
                "The server died, and is being restarted. " + error.message());
        if (byAVisit) {
            return;
        }
        sandboxes.countCrash(sandbox.key());
        Duration sinceCheck = age(project.id(), live);
        Duration lived = Collections.min(List.of(sinceCheck, Duration.between(sandbox.crashedAt(), Instant.now())));
        int crashes = sandboxes.get(sandbox.key()).map(SandboxRecord::crashes).orElse(0);
        boolean mayGoBack = sinceCheck.compareTo(RECENT) < 0
                && builds.readyBefore(project.id(), live).isPresent();
        if (lived.compareTo(SOON) < 0 && (mayGoBack || crashes > RESTARTS)) {
            sandboxes.setProbation(sandbox.key(), lived.plus(lived.dividedBy(4)).plus(MARGIN));
        }
    }

    /** Zero unless the sandbox's server is on probation. */
    public Duration probation(Target live) {
        return sandboxes.get(live.sandbox()).map(SandboxRecord::probation).orElse(Duration.ZERO);
    }

    public void forgive(Target live) {
        sandboxes.forgiveCrashes(live.sandbox());
    }

    /** The server died with no visitor. The project goes back to its last good version, or else stops. */
    public void failProbation(Target live, BuildError cause) {
        String id = live.projectId();
        BuildError error = cause.mapText(recipes.mask(live));
        transactions.run(id, () -> {
            if (!projects.isLive(id, live.version()) || !sandboxes.unsettle(live.sandbox(), live.epoch())) {
                return;
            }
            forgive(live);
            Optional<Integer> earlier = builds.readyBefore(id, live.version())
                    .filter(_ -> age(id, live.version()).compareTo(RECENT.plus(SOON.multipliedBy(2))) < 0);
            if (earlier.isEmpty()) {
                projects.setLastError(id, error);
                events.notice(
                        id,
                        Event.Notice.SERVER_GAVE_UP,
                        "The server keeps dying by itself, so the project is stopped. " + error.message());
                projects.wish(id, Wish.STOP);
                return;
            }
            String data = rewinds.afterWithdrawal(live, wentLiveAt(id, live.version()));
            builds.withdraw(id, live.version(), earlier.get(), error);
            events.notice(
                    id,
                    Event.Notice.VERSION_WITHDRAWN,
                    "Version %d dies by itself soon after it starts, so version %d is live again.%s %s"
                            .formatted(live.version(), earlier.get(), data, error.message()));
            if (projects.byId(id)
                    .map(Project::wish)
                    .filter(wish -> wish != Wish.WAKE)
                    .isEmpty()) {
                projects.wish(id, Wish.RESTART);
            }
        });
    }

    private Duration age(String projectId, int version) {
        return Duration.between(wentLiveAt(projectId, version), Instant.now());
    }

    private Instant wentLiveAt(String projectId, int version) {
        return builds.get(projectId, version).map(Build::endedAt).orElse(Instant.EPOCH);
    }
}
