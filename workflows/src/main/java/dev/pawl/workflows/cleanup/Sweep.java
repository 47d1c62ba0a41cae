package dev.pawl.workflows.cleanup;

import com.fasterxml.jackson.annotation.JsonAlias;

/** The parts of a cleanup, in the order in which they run. Each may leave work for a later one. */
public enum Sweep {
    STALLED_PROJECTS("Restart the workflows of awake projects that have none"),
    RELEASED_SANDBOXES("Kill released sandboxes that are still there"),
    STRAY_SANDBOXES("Kill duplicate and orphaned sandboxes"),
    UNPAUSED_SANDBOXES("Pause sandboxes that run while their project sleeps"),
    LONG_PAUSED_SANDBOXES("Stop projects that have been paused for long"),
    @JsonAlias("LAYERS")
    SPARES("Retire spares that no build has claimed"),
    SNAPSHOTS("Remove the snapshots that 0.1.0 made"),
    LOGS("Remove old log lines, events and command output"),
    DELIVERIES("Remove old webhook deliveries"),
    SCREENSHOTS("Remove old screenshots"),
    FAULTS("Remove the details of failures that were reported"),
    CONTENTS("Remove file contents that nothing refers to");

    private final String summary;

    Sweep(String summary) {
        this.summary = summary;
    }

    String summary() {
        return summary;
    }
}
