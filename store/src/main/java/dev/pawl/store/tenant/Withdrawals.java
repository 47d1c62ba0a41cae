package dev.pawl.store.tenant;

import dev.pawl.domain.Hashes;
import dev.pawl.store.database.Database;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.stream.Gatherers;

/** The withdrawals that this database knows of, and which of them have yet to be copied to the record outside it. */
public final class Withdrawals {
    public static final Duration KEPT_FOR = Duration.ofDays(3 * 366);

    private static final int IDS_PER_QUERY = 500;

    private final Database database;
    private volatile Runnable listener = () -> {};

    public Withdrawals(Database database) {
        this.database = database;
    }

    /** The listener runs after each commit that adds one in this process. */
    public void reportTo(Runnable value) {
        listener = value;
    }

    /** Call it in the transaction of the act. */
    public Withdrawal add(Withdrawal.Kind kind, String subject) {
        // Another node's clock may be ahead of this one's.
        long last = database.find(
                        long.class, "select coalesce(max(made_at), 0) from withdrawals where subject = ?", subject)
                .orElseThrow();
        Withdrawal withdrawal = new Withdrawal(Hashes.randomToken(), kind, subject, Math.max(Database.now(), last + 1));
        keep(withdrawal);
        return withdrawal;
    }

    /** Gives whether it was new. */
    public boolean keep(Withdrawal withdrawal) {
        return database.write(handle -> {
            handle.afterCommit(listener);
            return handle.execute(
                            "insert into withdrawals (id, kind, subject, made_at) values (?, ?, ?, ?) on conflict do nothing",
                            withdrawal.id(),
                            withdrawal.kind(),
                            withdrawal.subject(),
                            withdrawal.madeAt())
                    > 0;
        });
    }

    boolean concern(String subject) {
        return database.find(int.class, "select 1 from withdrawals where subject = ? limit 1", subject)
                .isPresent();
    }

    /** Those of them that came after this database's backup. */
    public List<Withdrawal> unknownAmong(List<Withdrawal> recorded) {
        return recorded.stream()
                .filter(withdrawal -> withdrawal.madeAt() > horizon())
                .gather(Gatherers.windowFixed(IDS_PER_QUERY))
                .flatMap(batch -> {
                    Set<String> known = database.read(handle -> handle.createQuery(
                                    "select id from withdrawals where id in (<ids>)")
                            .bindList("ids", batch.stream().map(Withdrawal::id).toList())
                            .mapTo(String.class)
                            .set());
                    return batch.stream().filter(withdrawal -> !known.contains(withdrawal.id()));
                })
                .toList();
    }

    /** Oldest first. */
    public List<Withdrawal> uncopied(int limit) {
        return database.list(
                (row, _) -> new Withdrawal(
                        row.getString("id"),
                        Withdrawal.Kind.valueOf(row.getString("kind")),
                        row.getString("subject"),
                        row.getLong("made_at")),
                "select * from withdrawals where not copied order by made_at limit ?",
                limit);
    }

    /** Also forgets those that are too old to matter. */
    public void markCopied(List<Withdrawal> copied) {
        database.write(handle -> handle.createUpdate("update withdrawals set copied = true where id in (<ids>)")
                .bindList("ids", copied.stream().map(Withdrawal::id).toList())
                .execute());
        database.execute("delete from withdrawals where made_at < ?", horizon());
    }

    /** For a namespace that has none of them. */
    public void copyAllAgain() {
        database.execute("update withdrawals set copied = false where copied");
    }

    private static long horizon() {
        return Database.now() - KEPT_FOR.toMillis();
    }
}
