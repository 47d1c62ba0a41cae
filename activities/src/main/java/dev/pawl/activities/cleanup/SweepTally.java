package dev.pawl.activities.cleanup;

import dev.pawl.e2b.client.E2bException;
import dev.pawl.workflows.cleanup.Sweep;
import dev.pawl.workflows.cleanup.Swept;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BooleanSupplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The one way in which a sweep acts on single things, so that none can miss the dry run, the cap or the report. */
final class SweepTally {
    private static final Logger LOG = LoggerFactory.getLogger(SweepTally.class);
    private static final int EXAMPLES = 20;

    private final Sweep sweep;
    private final boolean dryRun;
    private final int cap;
    private final List<String> examples = new ArrayList<>();
    private int count;
    private int failed;
    private boolean capped;

    SweepTally(Sweep sweep, boolean dryRun, int cap) {
        this.sweep = sweep;
        this.dryRun = dryRun;
        this.cap = cap;
    }

    /** How many to look for: one more than the cap shows that the cap was in the way. */
    int wanted() {
        return cap + 1;
    }

    /** The action says whether there was still something to do. */
    void act(String name, BooleanSupplier action) {
        if (count + failed >= cap) {
            capped = true;
            return;
        }
        try {
            if ((dryRun || action.getAsBoolean()) && ++count <= EXAMPLES) {
                examples.add(name);
            }
        } catch (E2bException e) {
            failed++;
            LOG.warn("Cleanup could not remove {}: {}", name, e.getMessage());
        }
    }

    Swept result() {
        return new Swept(sweep, count, failed, capped, examples, "");
    }
}
