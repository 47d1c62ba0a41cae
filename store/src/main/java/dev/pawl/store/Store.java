package dev.pawl.store;

import java.util.function.Supplier;

/** The database, by subject. Each call is one transaction. */
public final class Store implements AutoCloseable {
    private final Database database;
    private final String deploymentId;
    private final Tenants tenants;
    private final Tokens tokens;
    private final Quotas quotas;
    private final Blobs blobs;
    private final Events events;
    private final Projects projects;
    private final Builds builds;
    private final Progress progress;
    private final Trees trees;
    private final Versions versions;
    private final Lockfiles lockfiles;
    private final Sandboxes sandboxes;
    private final Faults faults;
    private final Webhooks webhooks;
    private final Deliveries deliveries;
    private final Vitals vitals;
    private final Workspaces workspaces;
    private final Commands commands;
    private final Attachments attachments;
    private final Artifacts artifacts;
    private final ServiceLabels serviceLabels;
    private final Layers layers;
    private final Leftovers leftovers;

    private Store(Database database, Cipher cipher) {
        this.database = database;
        deploymentId = Deployment.identify(database, cipher);
        tenants = new Tenants(database);
        tokens = new Tokens(cipher);
        quotas = new Quotas(database, tenants);
        blobs = new Blobs(database);
        events = new Events(database);
        projects = new Projects(database, cipher, quotas, events);
        sandboxes = new Sandboxes(database, cipher, projects);
        progress = new Progress(database, events, blobs);
        builds = new Builds(database, projects, sandboxes, progress, events);
        trees = new Trees(database, blobs);
        versions = new Versions(database, cipher, projects, builds, trees, blobs, events);
        lockfiles = new Lockfiles(database, blobs);
        faults = new Faults(database);
        webhooks = new Webhooks(database, cipher);
        deliveries = new Deliveries(database);
        vitals = new Vitals(database, sandboxes);
        workspaces = new Workspaces(database, projects);
        commands = new Commands(database, cipher, quotas, projects, workspaces, events);
        attachments = new Attachments(database, projects);
        artifacts = new Artifacts(database);
        serviceLabels = new ServiceLabels(database);
        layers = new Layers(database, cipher);
        leftovers = new Leftovers(database, projects, sandboxes, events);
    }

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
            return new Store(database, cipher);
        } catch (RuntimeException e) {
            database.close();
            throw e;
        }
    }

    /** Tells this database's sandboxes from those of other deployments on the same E2B team. */
    public String deploymentId() {
        return deploymentId;
    }

    Database database() {
        return database;
    }

    public Changes changes() {
        return database.changes();
    }

    public Tenants tenants() {
        return tenants;
    }

    public Tokens tokens() {
        return tokens;
    }

    public Quotas quotas() {
        return quotas;
    }

    public Blobs blobs() {
        return blobs;
    }

    public Events events() {
        return events;
    }

    public Projects projects() {
        return projects;
    }

    public Builds builds() {
        return builds;
    }

    public Progress progress() {
        return progress;
    }

    public Trees trees() {
        return trees;
    }

    public Versions versions() {
        return versions;
    }

    public Lockfiles lockfiles() {
        return lockfiles;
    }

    public Sandboxes sandboxes() {
        return sandboxes;
    }

    public Layers layers() {
        return layers;
    }

    public Workspaces workspaces() {
        return workspaces;
    }

    public Commands commands() {
        return commands;
    }

    public Attachments attachments() {
        return attachments;
    }

    public Artifacts artifacts() {
        return artifacts;
    }

    public ServiceLabels serviceLabels() {
        return serviceLabels;
    }

    public Webhooks webhooks() {
        return webhooks;
    }

    public Deliveries deliveries() {
        return deliveries;
    }

    public Vitals vitals() {
        return vitals;
    }

    /** Call it before the store is used. */
    public void reportTo(Witness witness) {
        database.reportTo(witness);
    }

    public Faults faults() {
        return faults;
    }

    public Waits waits() {
        return new Waits(database);
    }

    public Recovery recovery() {
        return new Recovery(database, this);
    }

    public Leftovers leftovers() {
        return leftovers;
    }

    /** Runs several calls about one project as one transaction, with no other write to it in between. */
    public <T> T atomically(String projectId, Supplier<T> calls) {
        return database.write(projectId, handle -> calls.get());
    }

    @Override
    public void close() {
        database.close();
    }
}
