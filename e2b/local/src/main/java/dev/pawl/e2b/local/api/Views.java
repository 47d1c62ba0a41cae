package dev.pawl.e2b.local.api;

import dev.pawl.e2b.local.Json;
import dev.pawl.e2b.local.Sandbox;
import dev.pawl.e2b.local.Snapshot;
import java.util.List;
import tools.jackson.databind.node.ObjectNode;

/** Sandboxes and snapshots as the control plane shows them. */
final class Views {
    private static final String ENVD_VERSION = "0.6.13";

    private Views() {}

    /** The reply to create and connect: the only one with the traffic token. */
    static ObjectNode connection(Sandbox sandbox, String domain) {
        return identity(sandbox)
                .put("envdAccessToken", sandbox.spec.envdToken())
                .put("trafficAccessToken", sandbox.spec.trafficToken())
                .put("domain", domain);
    }

    static ObjectNode listed(Sandbox sandbox) {
        return identity(sandbox)
                .put("state", state(sandbox))
                .put("startedAt", sandbox.startedAt().toString())
                .put("endAt", sandbox.endAt().toString())
                // Nominal: local sandboxes share the whole machine.
                .put("cpuCount", 2)
                .put("memoryMB", 2048)
                .put("diskSizeMB", 10_240)
                .putPOJO("metadata", sandbox.spec.metadata());
    }

    static ObjectNode detail(Sandbox sandbox, String domain) {
        ObjectNode view =
                listed(sandbox).put("envdAccessToken", sandbox.spec.envdToken()).put("domain", domain);
        view.putObject("lifecycle")
                .put("onTimeout", sandbox.spec.autoPause() ? "pause" : "kill")
                .put("autoResume", sandbox.spec.autoResume());
        return view;
    }

    static ObjectNode snapshot(Snapshot snapshot) {
        return Json.object()
                .put("snapshotID", snapshot.reference())
                .putPOJO("names", snapshot.name().isEmpty() ? List.of() : List.of(snapshot.reference()));
    }

    static String state(Sandbox sandbox) {
        return sandbox.runningMachine() == null ? "paused" : "running";
    }

    static String templateId(Sandbox sandbox) {
        return sandbox.origin == null ? sandbox.spec.template() : sandbox.origin.templateId();
    }

    private static ObjectNode identity(Sandbox sandbox) {
        return Json.object()
                .put("sandboxID", sandbox.spec.id())
                .put("templateID", templateId(sandbox))
                .put("clientID", "local")
                .put("envdVersion", ENVD_VERSION);
    }
}
