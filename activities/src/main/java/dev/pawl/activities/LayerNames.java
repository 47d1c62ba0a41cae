package dev.pawl.activities;

import dev.pawl.e2b.client.SandboxInfo;
import dev.pawl.e2b.client.Snapshot;
import dev.pawl.store.Store;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** How a layer's sandbox and snapshots say, at E2B, whose they are. */
public final class LayerNames {
    public static final String LABEL = "pawl-layer";

    private LayerNames() {}

    static Map<String, String> labels(Store store, String layerId) {
        return Map.of(Fleet.DEPLOYMENT_LABEL, store.deploymentId(), LABEL, layerId);
    }

    static String snapshot(Store store, String layerId, String kind) {
        return prefix(store) + layerId + "-" + kind;
    }

    /** Empty for a sandbox that is not this deployment's, or that makes no layer. */
    public static Optional<String> layerOf(Store store, SandboxInfo sandbox) {
        return Optional.ofNullable(sandbox.metadata().get(LABEL))
                .filter(id -> store.deploymentId().equals(sandbox.metadata().get(Fleet.DEPLOYMENT_LABEL)));
    }

    /** Empty for a snapshot that is not this deployment's. */
    public static Optional<String> layerOf(Store store, Snapshot snapshot) {
        Pattern ours = Pattern.compile("(?:.*/)?" + prefix(store) + "(\\p{XDigit}+)-\\w+(?::.*)?");
        return snapshot.names().stream()
                .map(ours::matcher)
                .filter(Matcher::matches)
                .map(name -> name.group(1))
                .findFirst();
    }

    private static String prefix(Store store) {
        return "pawl-" + store.deploymentId().substring(0, 12) + "-";
    }
}
