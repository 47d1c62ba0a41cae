package dev.pawl.activities.sandbox;

import dev.pawl.e2b.client.E2bClient;
import dev.pawl.e2b.client.SandboxInfo;
import dev.pawl.e2b.client.SandboxState;
import dev.pawl.e2b.client.Snapshot;
import dev.pawl.store.database.Deployment;
import jakarta.inject.Named;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** How sandboxes and snapshots say, at E2B, whose they are. */
@Named
public record SandboxLabels(Deployment deployment) {
    public static final String DEPLOYMENT_LABEL = "pawl-deployment";
    public static final String KEY_LABEL = "pawl-sandbox";
    public static final String LAYER_LABEL = "pawl-layer";

    private static final String COPY_LABEL = "pawl-copy";

    Map<String, String> ofRecord(String key) {
        return own(KEY_LABEL, key);
    }

    public Map<String, String> ofLayer(String layerId) {
        return own(LAYER_LABEL, layerId);
    }

    /** The sandboxes of this very database. */
    public List<SandboxInfo> listOwn(E2bClient e2b, SandboxState... states) {
        return list(e2b, true, states);
    }

    /** Those of its original, of its copies, and from before a restore. */
    public List<SandboxInfo> listOfCopies(E2bClient e2b, SandboxState... states) {
        return list(e2b, false, states);
    }

    public String snapshotName(String layerId, String kind) {
        return prefix() + layerId + "-" + kind;
    }

    /** Empty for a sandbox that makes no layer. */
    public static Optional<String> layerOf(SandboxInfo sandbox) {
        return Optional.ofNullable(sandbox.metadata().get(LAYER_LABEL));
    }

    /** Empty for a snapshot that is not this deployment's. */
    public Optional<String> layerOf(Snapshot snapshot) {
        Pattern ours = Pattern.compile("(?:.*/)?" + prefix() + "(\\p{XDigit}+)-\\w+(?::.*)?");
        return snapshot.names().stream()
                .map(ours::matcher)
                .filter(Matcher::matches)
                .map(name -> name.group(1))
                .findFirst();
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

    private String prefix() {
        return "pawl-" + deployment.id().substring(0, 12) + "-";
    }
}
