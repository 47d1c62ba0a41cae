package dev.pawl.activities;

import dev.pawl.activities.cleanup.Sweeps;
import dev.pawl.e2b.client.E2bClient;
import dev.pawl.store.Store;
import java.util.List;
import java.util.concurrent.ExecutorService;

/** Builds the activities that a worker runs. */
public final class Activities {
    private final Watcher watcher;
    private final List<Object> implementations;

    /** @param threads run the activities' bodies, so they must be daemons, and unlimited */
    public Activities(Store store, E2bClient e2b, ActivitySettings settings, ExecutorService threads) {
        Launches launches = new Launches(store, settings);
        Fleet fleet = new Fleet(store, e2b, settings);
        Attempts attempts = new Attempts(store, fleet, launches, threads);
        Logs logs = new Logs(store, launches);
        FileWriter files = new FileWriter(store, fleet, launches);
        LayerChoice layers = new LayerChoice(store, launches, settings);
        watcher = new Watcher(store, fleet, launches, logs);
        implementations = List.of(
                new E2bLayerSteps(store, e2b, fleet, attempts, layers, settings),
                new StoreLedger(store, new Agenda(store, launches), launches, attempts),
                new SandboxBuildSteps(
                        store,
                        fleet,
                        launches,
                        attempts,
                        files,
                        new Installs(store, logs, settings),
                        new Screenshots(store, threads),
                        logs,
                        settings),
                new E2bSandboxSteps(store, fleet, launches, attempts, watcher, layers, settings),
                new StoreWorkspaceLedger(store, new WorkspaceAgenda(store, launches, settings)),
                new E2bWorkspaceSteps(store, fleet, launches, attempts, files, logs, settings),
                new SandboxCompensations(store, fleet, attempts, files),
                new Sweeps(store, e2b));
    }

    public Object[] implementations() {
        return implementations.toArray();
    }

    /** While it is set, the activities that would run for hours end at once, so that a worker can stop. */
    public void setDraining(boolean draining) {
        watcher.handOver(draining);
    }
}
