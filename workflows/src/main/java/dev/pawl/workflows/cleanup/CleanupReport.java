package dev.pawl.workflows.cleanup;

import java.util.List;
import java.util.Optional;

/** What a cleanup did. A sweep that found nothing is left out. */
public record CleanupReport(boolean dryRun, List<Swept> sweeps) {
    public Optional<Swept> of(Sweep sweep) {
        return sweeps.stream().filter(swept -> swept.sweep() == sweep).findFirst();
    }
}
