package dev.pawl.activities.cleanup;

import dev.pawl.activities.sandbox.SandboxLabels;
import dev.pawl.e2b.client.E2bClient;
import dev.pawl.e2b.client.SandboxInfo;
import dev.pawl.e2b.client.SandboxState;
import dev.pawl.store.sandbox.SandboxRecord;
import dev.pawl.store.sandbox.Sandboxes;
import dev.pawl.store.sandbox.Spares;
import dev.pawl.store.upkeep.Leftovers;
import jakarta.inject.Named;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Compares this deployment's sandboxes with their records. A record is written before its sandbox is asked for, and is
 * read here after the listing. It names one sandbox for good. So however stale the listing, a sandbox in it whose
 * record is missing or names another will never be used.
 */
@Named
record SandboxSweeps(Sandboxes sandboxes, Spares spares, Leftovers leftovers, SandboxLabels labels, E2bClient e2b) {

    /** Once the record is gone, any duplicates are orphans. */
    void released(SweepTally tally, Instant before) {
        for (SandboxRecord sandbox : recorded(SandboxRecord.State.RELEASED, before, tally)) {
            tally.act(name(sandbox), () -> {
                if (sandbox.access() != null) {
                    e2b.kill(sandbox.access().sandboxId());
                }
                sandboxes.forget(sandbox.key());
                return true;
            });
        }
    }

    void stray(SweepTally tally, Instant before) {
        for (SandboxInfo listed : labels.listOwn(e2b)) {
            if (listed.startedAt().isBefore(before) && isStray(listed)) {
                tally.act(listed.id(), () -> e2b.kill(listed.id()));
            }
        }
    }

    void unpaused(SweepTally tally, Instant before) {
        for (SandboxInfo listed : labels.listOwn(e2b, SandboxState.RUNNING)) {
            recordOf(listed)
                    .filter(sandbox -> name(sandbox).equals(listed.id()) && leftovers.sleeps(sandbox, before))
                    .ifPresent(sandbox -> tally.act(listed.id(), () -> leftovers.pauseAgain(sandbox, before)));
        }
    }

    void longPaused(SweepTally tally, Instant before) {
        for (SandboxRecord sandbox : recorded(SandboxRecord.State.PAUSED, before, tally)) {
            if (leftovers.sleeps(sandbox, before)) {
                tally.act(name(sandbox), () -> leftovers.expire(sandbox, before));
            }
        }
    }

    /** Another copy of the database may still run. Give a time by which it would have resumed or killed each of its own. */
    void ofCopies(SweepTally tally, Instant pausedBefore) {
        for (SandboxInfo listed : labels.listOfCopies(e2b, SandboxState.PAUSED)) {
            if (listed.state() == SandboxState.PAUSED && listed.endAt().isBefore(pausedBefore)) {
                tally.act(listed.id(), () -> e2b.kill(listed.id()));
            }
        }
    }

    /** A claim moves a sandbox from its spare to a record, so they are read in that order. */
    private boolean isStray(SandboxInfo listed) {
        return spares.get(listed.metadata().getOrDefault(SandboxLabels.SPARE_LABEL, ""))
                .filter(spare -> spare.state().ownsItsSandbox())
                .map(spare -> namesAnother(spare.access(), listed))
                .or(() -> recordOf(listed).map(sandbox -> namesAnother(sandbox.access(), listed)))
                .orElse(true);
    }

    /** While an owner names no sandbox, its create may still adopt any that has its label. */
    private static boolean namesAnother(SandboxRecord.@Nullable Access own, SandboxInfo listed) {
        return own != null && !own.sandboxId().equals(listed.id());
    }

    private List<SandboxRecord> recorded(SandboxRecord.State state, Instant before, SweepTally tally) {
        return leftovers.sandboxesIn(state, before, tally.wanted()).stream()
                .flatMap(key -> sandboxes.get(key).stream())
                .toList();
    }

    private Optional<SandboxRecord> recordOf(SandboxInfo listed) {
        String spare = listed.metadata().get(SandboxLabels.SPARE_LABEL);
        return spare != null
                ? sandboxes.thatWas(spare)
                : sandboxes.get(listed.metadata().getOrDefault(SandboxLabels.KEY_LABEL, ""));
    }

    private static String name(SandboxRecord sandbox) {
        return sandbox.access() == null ? sandbox.key() : sandbox.access().sandboxId();
    }
}
