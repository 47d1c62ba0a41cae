package dev.pawl.activities.cleanup;

import dev.pawl.store.upkeep.Leftovers;
import dev.pawl.store.version.SealedBlobs;
import dev.pawl.workflows.cleanup.CleanupRules;
import dev.pawl.workflows.cleanup.Sweep;
import dev.pawl.workflows.cleanup.Swept;
import jakarta.inject.Named;
import java.time.Instant;
import java.util.List;

/** The sweeps of the database, which work in batches. */
@Named
record RowSweeps(Leftovers leftovers, SealedBlobs sealedBlobs) {
    private static final int PAGE = 200;

    Swept aged(Sweep sweep, CleanupRules rules, Instant before, Leftovers.Aged... kinds) {
        int count = 0;
        for (Leftovers.Aged rows : kinds) {
            int left = rules.maxRows() - count;
            count += rules.dryRun() ? leftovers.count(rows, before, left) : leftovers.remove(rows, before, left);
        }
        return new Swept(sweep, count, 0, count == rules.maxRows(), List.of(), "");
    }

    /** No index finds unused contents, so each run looks at the next stretch of them all. */
    Swept contents(CleanupRules rules, Instant before, String resumeAt) {
        String position = resumeAt;
        boolean seals = !rules.dryRun() && sealedBlobs.mayTakeOver();
        int count = rules.dryRun() ? 0 : sealedBlobs.removeUnused(before);
        for (int left = rules.maxRows(); left > 0; left -= PAGE) {
            int size = Math.min(PAGE, left);
            int slash = position.lastIndexOf('/');
            List<Leftovers.Content> page = leftovers.contentsAfter(
                    position.substring(0, Math.max(0, slash)), position.substring(slash + 1), before, size);
            List<Leftovers.Content> unused =
                    page.stream().filter(Leftovers.Content::unused).toList();
            count += rules.dryRun() ? unused.size() : leftovers.removeContents(unused, before);
            page.stream()
                    .filter(content -> content.secret() && seals)
                    .forEach(content -> sealedBlobs.takeOver(content.tenant(), content.hash()));
            if (page.size() < size) {
                position = "";
                break;
            }
            position = page.get(size - 1).tenant() + "/" + page.get(size - 1).hash();
        }
        return new Swept(Sweep.CONTENTS, count, 0, count >= rules.maxRows(), List.of(), position);
    }
}
