package dev.pawl.store.project;

import dev.pawl.domain.Hashes;
import dev.pawl.domain.project.VisitorError;
import dev.pawl.store.database.Database;
import dev.pawl.store.database.Rows;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Errors from visitors' browsers, grouped. A visitor decides what is sent, so all of it is bounded. */
public record VisitorErrors(Database database, Events events) {
    private static final int GROUPS_PER_VERSION = 50;
    private static final int VERSIONS_KEPT = 20;

    /** Counts it in its group. Only the first of a group is announced. */
    public void add(String projectId, VisitorError error) {
        String fingerprint = Hashes.sha256(error.file() + ":" + error.line() + " " + error.message());
        long now = error.lastAt().toEpochMilli();
        database.update(projectId, handle -> {
            if (handle.execute(
                                    "update visitor_errors set times = times + 1, last_at = ? where project = ? and version = ? and fingerprint = ?",
                                    now,
                                    projectId,
                                    error.version(),
                                    fingerprint)
                            > 0
                    || newest(projectId, error.version(), GROUPS_PER_VERSION).size() == GROUPS_PER_VERSION) {
                return;
            }
            handle.execute(
                    "insert into visitor_errors values (?, ?, ?, ?, ?, ?, ?, 1, ?, ?)",
                    projectId,
                    error.version(),
                    fingerprint,
                    error.message(),
                    error.file(),
                    error.line(),
                    error.path(),
                    now,
                    now);
            handle.execute("""
                    delete from visitor_errors where project = ? and version not in
                      (select distinct version from visitor_errors where project = ? order by version desc limit ?)""", projectId, projectId, VERSIONS_KEPT);
            events.visitorError(projectId, error);
        });
    }

    /** The most recently seen first; only those of one version if it is given. */
    public List<VisitorError> newest(String projectId, @Nullable Integer version, int limit) {
        return database.list(
                (row, _) -> new VisitorError(
                        row.getInt("version"),
                        row.getString("message"),
                        row.getString("file"),
                        Rows.integer(row, "line"),
                        row.getString("path"),
                        row.getLong("times"),
                        Rows.instant(row, "first_at"),
                        Rows.instant(row, "last_at")),
                "select * from visitor_errors where project = ? and version between ? and ? order by last_at desc limit ?",
                projectId,
                Objects.requireNonNullElse(version, 0),
                Objects.requireNonNullElse(version, Integer.MAX_VALUE),
                limit);
    }
}
