package dev.pawl.store;

import dev.pawl.store.build.BuildDiagnostics;
import dev.pawl.store.build.BuildProgress;
import dev.pawl.store.build.Builds;
import dev.pawl.store.build.Lockfiles;
import dev.pawl.store.build.StepFaults;
import dev.pawl.store.command.Artifacts;
import dev.pawl.store.command.Attachments;
import dev.pawl.store.command.Commands;
import dev.pawl.store.command.Workspaces;
import dev.pawl.store.data.DataChunks;
import dev.pawl.store.data.DataSaves;
import dev.pawl.store.database.ChangeNotices;
import dev.pawl.store.database.Cipher;
import dev.pawl.store.database.CommitListener;
import dev.pawl.store.database.Database;
import dev.pawl.store.database.Deployment;
import dev.pawl.store.database.Transactions;
import dev.pawl.store.project.Events;
import dev.pawl.store.project.Projects;
import dev.pawl.store.project.ServiceLabels;
import dev.pawl.store.project.StoredSettings;
import dev.pawl.store.project.VisitorErrors;
import dev.pawl.store.sandbox.CapacityWaits;
import dev.pawl.store.sandbox.Sandboxes;
import dev.pawl.store.sandbox.Spares;
import dev.pawl.store.tenant.Quotas;
import dev.pawl.store.tenant.Tenants;
import dev.pawl.store.tenant.Tokens;
import dev.pawl.store.tenant.Withdrawals;
import dev.pawl.store.upkeep.HealthQueries;
import dev.pawl.store.upkeep.Leftovers;
import dev.pawl.store.upkeep.RestoreRecovery;
import dev.pawl.store.version.Blobs;
import dev.pawl.store.version.SealedBlobs;
import dev.pawl.store.version.Trees;
import dev.pawl.store.version.Versions;
import dev.pawl.store.webhook.Deliveries;
import dev.pawl.store.webhook.Webhooks;

/** The database, by subject. Each call is one transaction. Only wiring takes all of it: other code takes its parts. */
public record Store(
        Database database,
        Deployment deployment,
        Transactions transactions,
        ChangeNotices changes,
        Tenants tenants,
        Tokens tokens,
        Quotas quotas,
        Blobs blobs,
        SealedBlobs sealedBlobs,
        Events events,
        Projects projects,
        Sandboxes sandboxes,
        BuildProgress progress,
        Builds builds,
        Trees trees,
        Versions versions,
        Lockfiles lockfiles,
        StepFaults faults,
        BuildDiagnostics diagnostics,
        VisitorErrors visitorErrors,
        Webhooks webhooks,
        Deliveries deliveries,
        HealthQueries vitals,
        DataChunks dataChunks,
        DataSaves dataSaves,
        Workspaces workspaces,
        Commands commands,
        Attachments attachments,
        Artifacts artifacts,
        ServiceLabels serviceLabels,
        Spares spares,
        Leftovers leftovers,
        CapacityWaits waits,
        Withdrawals withdrawals,
        RestoreRecovery recovery)
        implements AutoCloseable {
    /**
     * Connects and migrates.
     *
     * @param jdbcUrl {@code jdbc:sqlite:FILE} or {@code jdbc:postgresql://...}
     * @param encryptionKey 32 bytes in base64, for settings and sandbox tokens
     */
    public static Store open(String jdbcUrl, String encryptionKey) {
        Cipher cipher = new Cipher(encryptionKey);
        Database database = new Database(jdbcUrl);
        try {
            return of(database, cipher);
        } catch (RuntimeException e) {
            database.close();
            throw e;
        }
    }

    private static Store of(Database database, Cipher cipher) {
        var withdrawals = new Withdrawals(database);
        var tenants = new Tenants(database, cipher, withdrawals);
        var webhooks = new Webhooks(database, cipher, withdrawals);
        var quotas = new Quotas(database, tenants);
        var sealedBlobs = new SealedBlobs(database, cipher);
        var blobs = new Blobs(database, sealedBlobs);
        var events = new Events(database);
        var projects =
                new Projects(database, cipher, quotas, events, new StoredSettings(database, cipher), withdrawals);
        var sandboxes = new Sandboxes(database, cipher, projects);
        var progress = new BuildProgress(database, events, blobs);
        var builds = new Builds(database, projects, sandboxes, progress, events);
        var trees = new Trees(database, blobs);
        var dataChunks = new DataChunks(database, cipher);
        var workspaces = new Workspaces(database, projects);
        var commands = new Commands(database, cipher, quotas, projects, workspaces, events);

        return new Store(
                database,
                Deployment.identify(database, cipher),
                new Transactions(database),
                database.changes(),
                tenants,
                new Tokens(cipher),
                quotas,
                blobs,
                sealedBlobs,
                events,
                projects,
                sandboxes,
                progress,
                builds,
                trees,
                new Versions(database, cipher, projects, builds, trees, blobs, events, quotas),
                new Lockfiles(database, blobs),
                new StepFaults(database),
                new BuildDiagnostics(database),
                new VisitorErrors(database, events),
                webhooks,
                new Deliveries(database),
                new HealthQueries(database, sandboxes),
                dataChunks,
                new DataSaves(database, dataChunks, sandboxes, projects),
                workspaces,
                commands,
                new Attachments(database, projects),
                new Artifacts(database),
                new ServiceLabels(database),
                new Spares(database, cipher),
                new Leftovers(database, projects, sandboxes, events),
                new CapacityWaits(database),
                withdrawals,
                new RestoreRecovery(database, events, builds, commands, projects, tenants, webhooks, withdrawals));
    }

    /** Call it before the store is used. */
    public void reportTo(CommitListener witness) {
        database.reportTo(witness);
    }

    @Override
    public void close() {
        database.close();
    }
}
