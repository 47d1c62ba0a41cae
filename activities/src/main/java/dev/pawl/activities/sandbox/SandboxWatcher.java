package dev.pawl.activities.sandbox;

import dev.pawl.activities.attempt.Attempt;
import dev.pawl.activities.diagnosis.ServerLog;
import dev.pawl.core.sandbox.SandboxHandle;
import dev.pawl.domain.project.ProjectRef;
import dev.pawl.e2b.client.E2bException;
import dev.pawl.store.database.Transactions;
import dev.pawl.store.sandbox.SandboxRecord;
import dev.pawl.store.sandbox.Sandboxes;
import dev.pawl.workflows.Target;
import jakarta.inject.Named;
import java.time.Duration;
import java.util.Optional;

/** Stays with an awake sandbox: stores its server's log, and notices when the server or the sandbox dies. */
@Named
public final class SandboxWatcher {

    private static final Duration ONE_STREAM = Duration.ofHours(1);
    private static final long RECONNECT_MILLIS = 500;

    private final Sandboxes sandboxes;
    private final Transactions transactions;
    private final Crashes crashes;
    private final SandboxFleet fleet;

    private final SandboxLogs logs;
    private volatile boolean handingOver;

    SandboxWatcher(
            Sandboxes sandboxes, Transactions transactions, Crashes crashes, SandboxFleet fleet, SandboxLogs logs) {
        this.sandboxes = sandboxes;
        this.transactions = transactions;
        this.crashes = crashes;
        this.fleet = fleet;

        this.logs = logs;
    }

    public void handOver(boolean value) {
        handingOver = value;
    }

    public void endOnHandOver(Attempt attempt) {
        attempt.everyTick(() -> {
            if (handingOver) {
                attempt.end();
            }
        });
    }

    /** Returns when the sandbox sleeps, when it has been marked for repair, or to hand over to another worker. */
    void watch(Target target, Attempt attempt) throws InterruptedException {
        endOnHandOver(attempt);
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
        if (exitCode < 0) {
            // Another watcher took over, and one of the two is left from a workflow that has ended.
            attempt.doubt();
            return false;
        }
        if (exitCode != SandboxHandle.SERVER_DIED) {
            // The sidecar died, or is an older Pawl's.
            return exitCode > 0 && doubt(sandbox);
        }
        boolean byAVisit = fleet.handle(sandbox).sidecar().hasJustCutAVisit();
        return transactions.get(project.id(), () -> {
            if (!doubt(sandbox)) {
                return false;
            }
            crashes.report(
                    project,
                    sandbox,
                    ServerLog.exited(SandboxHandle.jobExitCode(end.stderr()), logs.recent(project)),
                    byAVisit);
            return true;
        });
    }

    private boolean doubt(SandboxRecord sandbox) {
        return sandbox.settled() && sandboxes.doubt(sandbox.key(), sandbox.epoch());
    }
}
