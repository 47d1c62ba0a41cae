package dev.pawl.activities;

import dev.pawl.activities.diagnosis.ServerLog;
import dev.pawl.activities.sandbox.Box;
import dev.pawl.domain.BuildError;
import dev.pawl.domain.Project;
import dev.pawl.domain.ProjectRef;
import dev.pawl.domain.Wish;
import dev.pawl.e2b.client.E2bException;
import dev.pawl.store.Event;
import dev.pawl.store.SandboxRecord;
import dev.pawl.store.Store;
import dev.pawl.workflows.Target;
import java.time.Duration;
import java.util.Optional;

/** Stays with an awake sandbox: stores its server's log, and notices when the server or the sandbox dies. */
final class Watcher {
    private static final int RESTARTS = 3;
    private static final Duration ONE_STREAM = Duration.ofHours(1);
    private static final long RECONNECT_MILLIS = 500;

    private final Store store;
    private final Fleet fleet;
    private final Launches launches;
    private final Logs logs;
    private volatile boolean handingOver;

    Watcher(Store store, Fleet fleet, Launches launches, Logs logs) {
        this.store = store;
        this.fleet = fleet;
        this.launches = launches;
        this.logs = logs;
    }

    void handOver(boolean value) {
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
            Optional<SandboxRecord> sandbox = store.sandboxes()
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
        Logs.Followed end;
        try {
            end = logs.server(project, sandbox, fleet.box(sandbox), attempt, ONE_STREAM);
        } catch (E2bException e) {
            return e.kind() == E2bException.Kind.SANDBOX_NOT_RUNNING
                    && !fleet.mayBeRunning(sandbox.key())
                    && doubt(sandbox);
        }
        int exitCode = end.exitCode().orElse(-1);
        if (exitCode != Box.SERVER_DIED) {
            // Below zero, another watcher took over. Otherwise the sidecar died, or is an older Pawl's.
            return exitCode > 0 && doubt(sandbox);
        }
        return store.atomically(project.id(), () -> {
            if (!doubt(sandbox)) {
                return false;
            }
            reportCrash(project, sandbox, Box.jobExitCode(end.stderr()));
            return true;
        });
    }

    private boolean doubt(SandboxRecord sandbox) {
        return sandbox.settled() && store.sandboxes().doubt(sandbox.key(), sandbox.epoch());
    }

    private void reportCrash(ProjectRef project, SandboxRecord sandbox, int exitCode) {
        int live = store.projects().byId(project.id()).map(Project::liveVersion).orElse(0);
        BuildError error = ServerLog.exited(exitCode, logs.recent(project)).mapText(launches.mask(project, live));
        store.projects().setLastError(project.id(), error);
        store.sandboxes().countCrash(sandbox.key());
        if (store.sandboxes().get(sandbox.key()).map(SandboxRecord::crashes).orElse(0) > RESTARTS) {
            store.events()
                    .notice(
                            project.id(),
                            Event.Notice.SERVER_GAVE_UP,
                            "The server died again after " + RESTARTS + " restarts, so the project is stopped. "
                                    + error.message());
            store.projects().wish(project.id(), Wish.STOP);
        } else {
            store.events()
                    .notice(
                            project.id(),
                            Event.Notice.SERVER_CRASHED,
                            "The server died, and is being restarted. " + error.message());
        }
    }
}
