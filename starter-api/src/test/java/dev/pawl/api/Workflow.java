package dev.pawl.api;

import dev.pawl.domain.Hashes;
import dev.pawl.domain.build.BuildError;
import dev.pawl.domain.project.Project;
import dev.pawl.store.Store;
import dev.pawl.store.build.BuildDiagnostics;
import dev.pawl.store.sandbox.SandboxRecord;
import dev.pawl.store.tenant.Tenants;
import java.util.Base64;
import java.util.List;

/** Makes the writes to the store that a project's workflow would. */
public final class Workflow {
    public static final String ENCRYPTION_KEY = Base64.getEncoder().encodeToString(new byte[32]);
    public static final String TRAFFIC_TOKEN = "traffic-secret";

    private final Store store;
    private final String id;

    public Workflow(Store store, String name) {
        this.store = store;
        this.id = store.projects().byName(Tenants.DEFAULT, name).orElseThrow().id();
    }

    public Project project() {
        return store.projects().byId(id).orElseThrow();
    }

    public void pass(int version) {
        store.builds().begin(id, version);
        store.builds().promote(id, version, boot(), 0);
        store.diagnostics().keep(id, version, new BuildDiagnostics.Outcome(BuildDiagnostics.Status.DONE, List.of()));
    }

    public void fail(int version, BuildError error) {
        store.builds().begin(id, version);
        store.builds().fail(id, version, error);
    }

    public void pause() {
        store.sandboxes().paused(id, project().sandbox(), 0);
    }

    /** Serves from a new sandbox. */
    public void wake() {
        store.sandboxes().serve(id, boot(), 0);
        fulfil();
    }

    public void failToWake(BuildError error) {
        store.sandboxes().release(id, project().sandbox(), 0);
        store.projects().setLastError(id, error);
        fulfil();
    }

    public void fulfil() {
        store.projects().fulfilWish(id, project().wishNumber());
    }

    private String boot() {
        String key = Hashes.randomToken();
        store.sandboxes().claim(id, key, SandboxRecord.Role.PREVIEW, "template", 0);
        store.sandboxes()
                .created(key, new SandboxRecord.Access("i" + key.substring(0, 8), "sandbox.test", null, TRAFFIC_TOKEN));
        return key;
    }
}
