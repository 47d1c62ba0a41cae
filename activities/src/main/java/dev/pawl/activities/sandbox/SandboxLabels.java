package dev.pawl.activities.sandbox;

import dev.pawl.e2b.client.E2bClient;
import dev.pawl.e2b.client.SandboxInfo;
import dev.pawl.e2b.client.SandboxState;
import dev.pawl.e2b.client.Snapshot;
import dev.pawl.store.database.Deployment;
import dev.pawl.store.sandbox.SandboxRecord;
import jakarta.inject.Named;
import java.util.List;
import java.util.Map;

/** How sandboxes and snapshots say, at E2B, whose they are. */
@Named
public record SandboxLabels(Deployment deployment) {
    public static final String DEPLOYMENT_LABEL = "pawl-deployment";
    public static final String KEY_LABEL = "pawl-sandbox";
    public static final String SPARE_LABEL = "pawl-spare";

    private static final String COPY_LABEL = "pawl-copy";

    /** E2B's metadata never changes, so a sandbox that was a spare keeps that label. */
    Map<String, String> of(SandboxRecord sandbox) {
        return sandbox.spare() == null ? own(KEY_LABEL, sandbox.key()) : ofSpare(sandbox.spare());
    }

    public Map<String, String> ofSpare(String spareId) {
        return own(SPARE_LABEL, spareId);
    }

    /** The sandboxes of this very database. */
    public List<SandboxInfo> listOwn(E2bClient e2b, SandboxState... states) {
        return list(e2b, true, states);
    }

    /** Those of its original, of its copies, and from before a restore. */
    public List<SandboxInfo> listOfCopies(E2bClient e2b, SandboxState... states) {
        return list(e2b, false, states);
    }

    /** Whether 0.1.0 made it for this deployment. */
    public boolean isLayer(Snapshot snapshot) {
        String ours = "(?:.*/)?pawl-" + deployment.id().substring(0, 12) + "-\\p{XDigit}+-\\w+(?::.*)?";
        return snapshot.names().stream().anyMatch(name -> name.matches(ours));
    }

    private List<SandboxInfo> list(E2bClient e2b, boolean own, SandboxState... states) {
        String copyId = deployment.copyId();
        // The label is checked again here, since an E2B that ignored the filter would list others' sandboxes.
        return e2b.list(Map.of(DEPLOYMENT_LABEL, deployment.id()), states).stream()
                .filter(listed -> deployment.id().equals(listed.metadata().get(DEPLOYMENT_LABEL)))
                .filter(listed -> copyId.equals(listed.metadata().getOrDefault(COPY_LABEL, "")) == own)
                .toList();
    }

    private Map<String, String> own(String label, String value) {
        String copyId = deployment.copyId();
        return copyId.isEmpty()
                ? Map.of(DEPLOYMENT_LABEL, deployment.id(), label, value)
                : Map.of(DEPLOYMENT_LABEL, deployment.id(), COPY_LABEL, copyId, label, value);
    }
}
