package dev.pawl.store.sandbox;

import dev.pawl.store.database.Database;
import java.time.Duration;

/** The work that waits for room to run a sandbox. A wait is noted at each try, and is over when the notes stop. */
public record CapacityWaits(Database database) {
    /** Several times the longest pause between two tries. */
    private static final Duration SILENCE = Duration.ofSeconds(30);

    /** Whether it is news: the work with this epoch did not wait before, or for another reason. */
    public boolean note(String projectId, long epoch, String reason, boolean atTenantsLimit) {
        return database.write(handle -> {
            long now = Database.now();
            if (handle.execute(
                            "update waits set noted_at = ? where project = ? and epoch = ? and reason = ?",
                            now,
                            projectId,
                            epoch,
                            reason)
                    > 0) {
                return false;
            }
            handle.execute(
                    "delete from waits where project = ? and (epoch = ? or noted_at < ?)", projectId, epoch, since());
            handle.execute(
                    "insert into waits select id, ?, ?, ?, ? from projects where id = ? on conflict do nothing",
                    epoch,
                    reason,
                    atTenantsLimit,
                    now,
                    projectId);
            return true;
        });
    }

    public int atTenantsLimits() {
        return database.find(int.class, "select count(*) from waits where at_tenants_limit and noted_at > ?", since())
                .orElseThrow();
    }

    /** A wait that was last noted before this time is over. */
    public static long since() {
        return Database.now() - SILENCE.toMillis();
    }
}
