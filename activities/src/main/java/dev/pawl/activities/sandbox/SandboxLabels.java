package dev.pawl.activities.sandbox;

import dev.pawl.e2b.client.SandboxInfo;
import dev.pawl.e2b.client.Snapshot;
import dev.pawl.store.database.Deployment;
import jakarta.inject.Named;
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

    public String snapshotName(String layerId, String kind) {
        return prefix() + layerId + "-" + kind;
    }

    /** Empty for a sandbox that is not this deployment's, or that makes no layer. */
    public Optional<String> layerOf(SandboxInfo sandbox) {
        return Optional.ofNullable(sandbox.metadata().get(LAYER_LABEL))
                .filter(id -> deployment.id().equals(sandbox.metadata().get(DEPLOYMENT_LABEL)));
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

    private String prefix() {
        return "pawl-" + deployment.id().substring(0, 12) + "-";
    }
}
