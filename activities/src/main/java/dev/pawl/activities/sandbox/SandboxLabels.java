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

    Map<String, String> ofRecord(String key) {
        return Map.of(DEPLOYMENT_LABEL, deployment.id(), KEY_LABEL, key);
    }

    public Map<String, String> ofLayer(String layerId) {
        return Map.of(DEPLOYMENT_LABEL, deployment.id(), LAYER_LABEL, layerId);
    }

    /** The label is checked again here, since an E2B that ignored the filter would list others' sandboxes. */
    public static List<SandboxInfo> listed(E2bClient e2b, String deploymentId, SandboxState... states) {
        return e2b.list(Map.of(DEPLOYMENT_LABEL, deploymentId), states).stream()
                .filter(listed -> deploymentId.equals(listed.metadata().get(DEPLOYMENT_LABEL)))
                .toList();
    }

    public String snapshotName(String layerId, String kind) {
        return prefix(deployment.id()) + layerId + "-" + kind;
    }

    /** Empty for a sandbox that makes no layer. */
    public static Optional<String> layerOf(SandboxInfo sandbox) {
        return Optional.ofNullable(sandbox.metadata().get(LAYER_LABEL));
    }

    /** Empty for a snapshot that is not this deployment's. */
    public Optional<String> layerOf(Snapshot snapshot) {
        return layerOf(snapshot, deployment.id());
    }

    public static Optional<String> layerOf(Snapshot snapshot, String deploymentId) {
        Pattern ours = Pattern.compile("(?:.*/)?" + prefix(deploymentId) + "(\\p{XDigit}+)-\\w+(?::.*)?");
        return snapshot.names().stream()
                .map(ours::matcher)
                .filter(Matcher::matches)
                .map(name -> name.group(1))
                .findFirst();
    }

    private static String prefix(String deploymentId) {
        return "pawl-" + deploymentId.substring(0, 12) + "-";
    }
}
