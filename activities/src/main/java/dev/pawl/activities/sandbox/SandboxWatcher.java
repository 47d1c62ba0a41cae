package dev.pawl.activities.sandbox;

import dev.pawl.activities.attempt.Attempt;
import dev.pawl.activities.diagnosis.ServerLog;
import dev.pawl.activities.recipe.RecipeCache;
import dev.pawl.core.sandbox.SandboxHandle;
import dev.pawl.domain.build.BuildError;
import dev.pawl.domain.project.Project;
import dev.pawl.domain.project.ProjectRef;
import dev.pawl.domain.project.Wish;
import dev.pawl.e2b.client.E2bException;
import dev.pawl.store.database.Transactions;
import dev.pawl.store.project.Event;
import dev.pawl.store.project.Events;
import dev.pawl.store.project.Projects;
import dev.pawl.store.sandbox.SandboxRecord;
import dev.pawl.store.sandbox.Sandboxes;
import dev.pawl.workflows.Target;
import jakarta.inject.Named;
import java.time.Duration;
import java.util.Optional;

/** Stays with an awake sandbox: stores its server's log, and notices when the server or the sandbox dies. */
@Named
public final class SandboxWatcher {
    private static final int RESTARTS = 3;
    private static final Duration ONE_STREAM = Duration.ofHours(1);
    private static final long RECONNECT_MILLIS = 500;

    private final Sandboxes sandboxes;
    private final Transactions transactions;
    private final Projects projects;
    private final Events events;
    private final SandboxFleet fleet;
    private final RecipeCache recipes;
    private final SandboxLogs logs;
    private volatile boolean handingOver;

    SandboxWatcher(
            Sandboxes sandboxes,
            Transactions transactions,
            Projects projects,
            Events events,
            SandboxFleet fleet,
            RecipeCache recipes,
            SandboxLogs logs) {
        this.sandboxes = sandboxes;
        this.transactions = transactions;
        this.projects = projects;
        this.events = events;
        this.fleet = fleet;
        this.recipes = recipes;
        this.logs = logs;
    }

    public void handOver(boolean value) {
        handingOver = value;
    }

    /** Returns when the sandbox sleeps, when it has been marked for repair, or to hand over to another worker. */
    void watch(Target target, Attempt attempt) throws InterruptedException {
        attempt.everyTick(() -> {
            if (handingOver) {
                attempt.end();
            }
        });
        while (!attempt.isOver()) {
            Optional<SandboxRecord> sandbox = sandboxes
                    .get(target.sandbox())
                    .filter(found -> found.state().isAwake());
            if (sandbox.isEmpty() || foundTrouble(target.project(), sandbox.get(), attempt)) {
                return;
            }
            Thread.sleep(RECONNECT_MILLIS);
        }
    }

    /** Trouble counts only if no work touched the sandbox since the stream began, as a broken version's server may die. */
    private boolean foundTrouble(ProjectRef project, SandboxRecord sandbox, Attempt attempt) {
        SandboxLogs.Followed end;
        try {
            end = logs.server(project, sandbox, fleet.handle(sandbox), attempt, ONE_STREAM);
        } catch (E2bException e) {
            return e.kind() == E2bException.Kind.SANDBOX_NOT_RUNNING
                    && !fleet.mayBeRunning(sandbox.key())
                    && doubt(sandbox);
        }
        int exitCode = end.exitCode().orElse(-1);
        if (exitCode != SandboxHandle.SERVER_DIED) {
            // Below zero, another watcher took over. Otherwise the sidecar died, or is an older Pawl's.
            return exitCode > 0 && doubt(sandbox);
        }
        return transactions.get(project.id(), () -> {
            if (!doubt(sandbox)) {
                return false;
            }
            reportCrash(project, sandbox, SandboxHandle.jobExitCode(end.stderr()));
            return true;
        });
    }

    private boolean doubt(SandboxRecord sandbox) {
        return sandbox.settled() && sandboxes.doubt(sandbox.key(), sandbox.epoch());
    }

    private void reportCrash(ProjectRef project, SandboxRecord sandbox, int exitCode) {
        int live = projects.byId(project.id()).map(Project::liveVersion).orElse(0);
        BuildError error = ServerLog.exited(exitCode, logs.recent(project)).mapText(recipes.mask(project, live));
        projects.setLastError(project.id(), error);
        sandboxes.countCrash(sandbox.key());
        if (sandboxes.get(sandbox.key()).map(SandboxRecord::crashes).orElse(0) > RESTARTS) {
            events.notice(
                    project.id(),
                    Event.Notice.SERVER_GAVE_UP,
                    "The server died again after " + RESTARTS + " restarts, so the project is stopped. "
                            + error.message());
            projects.wish(project.id(), Wish.STOP);
        } else {
            events.notice(
                    project.id(),
                    Event.Notice.SERVER_CRASHED,
                    "The server died, and is being restarted. " + error.message());
        }
    }
}
