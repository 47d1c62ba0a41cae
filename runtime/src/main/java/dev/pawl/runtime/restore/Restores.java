package dev.pawl.runtime.restore;

import dev.pawl.domain.Hashes;
import dev.pawl.store.database.Deployment;
import dev.pawl.store.tenant.Withdrawal;
import dev.pawl.store.tenant.Withdrawals;
import dev.pawl.store.upkeep.Pairing;
import dev.pawl.store.upkeep.Pairing.Namespace;
import dev.pawl.store.upkeep.RestoreRecovery;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.SequencedSet;
import java.util.stream.Stream;

/** What a restored database has missed, and what its operator must be told and must confirm. */
public record Restores(
        Namespaces namespaces, Deployment deployment, RestoreRecovery recovery, Withdrawals withdrawals) {
    public static final String RECORD_LOST = "Pawl cannot find all of its record of withdrawals, which was in the old"
            + " Temporal namespace. So if the database is from a backup, this brings back each key that was revoked,"
            + " each preview URL and webhook secret that was replaced, and each project and webhook that was deleted"
            + " since. Repeat those: the API's log has a line for each, with \"Withdrawn:\".";

    private static final int CODE_CHARS = 12;

    /**
     * The namespaces that the deployment has worked with since the backup, oldest first.
     *
     * @param whole whether each of them could be found
     */
    public record Trail(List<Namespace> found, boolean whole) {}

    /** Whether the newest page of the record has a withdrawal that the database lacks. */
    public boolean isBehind(Namespace now) {
        WithdrawalRecord record = recordIn(now);
        List<String> pages = record.pages();
        return !pages.isEmpty()
                && !withdrawals.unknownAmong(record.read(pages.getLast())).isEmpty();
    }

    public Trail trail(Pairing known) {
        SequencedSet<Namespace> found = new LinkedHashSet<>();
        boolean whole = true;
        Optional<Namespace> next = known.isNew() ? Optional.empty() : Optional.of(known.namespace());
        while (next.isPresent()) {
            Optional<Namespace> there = namespaces.find(next.get());
            whole &= there.map(Namespace::id).equals(next.map(Namespace::id));
            next = there.isPresent() && found.add(there.get())
                    ? recordIn(there.get()).successor()
                    : Optional.empty();
        }
        return new Trail(List.copyOf(found), whole);
    }

    /** A code that was given while the record could be found does not confirm going on without it. */
    public String code(Pairing known, Namespace now, Trail trail) {
        return Hashes.sha256(recovery.challenge(known) + " " + now.id() + " " + trail.whole())
                .substring(0, CODE_CHARS);
    }

    public String advice(Pairing known, Namespace now, Trail trail) {
        return (known.namespace().id().equals(now.id())
                        ? "This database was copied or moved, or Temporal has seen work that it does not know of."
                        : "This Temporal namespace is not the one that this database worked with.")
                + " Check the database URL and TEMPORAL_*. If the database was restored or Temporal was replaced,"
                + " stop every other node and start a worker with --pawl.restore=" + code(known, now, trail)
                + " to drop all sandboxes. "
                + (trail.whole()
                        ? "It also repeats the withdrawals that are recorded in these namespaces: "
                                + trail.found().stream().map(Namespace::name).toList() + "."
                        : RECORD_LOST);
    }

    /** Gives whether it recovered, as {@link RestoreRecovery#pair} does. */
    public boolean pair(Pairing known, Namespace now, Trail trail) {
        List<Withdrawal> missed = Stream.concat(trail.found().stream(), Stream.of(now))
                .distinct()
                .map(this::recordIn)
                .flatMap(record ->
                        record.pages().stream().flatMap(page -> withdrawals.unknownAmong(record.read(page)).stream()))
                .toList();
        // A second restore of the same backup must also find what is withdrawn from now on.
        if (!trail.found().isEmpty() && !trail.found().getLast().equals(now)) {
            recordIn(trail.found().getLast()).setSuccessor(now);
        }
        return recovery.pair(known, now, missed);
    }

    /** Empty unless the database belongs with this process's namespace. */
    Optional<WithdrawalRecord> ownRecord() {
        Namespace now = namespaces.own();
        return recovery.pairing().fits(now) ? Optional.of(recordIn(now)) : Optional.empty();
    }

    private WithdrawalRecord recordIn(Namespace namespace) {
        return new WithdrawalRecord(namespaces, namespace, deployment.id());
    }
}
