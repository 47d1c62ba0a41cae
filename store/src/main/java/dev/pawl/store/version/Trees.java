package dev.pawl.store.version;

import dev.pawl.domain.project.ProjectRef;
import dev.pawl.domain.version.FileChange;
import dev.pawl.domain.version.FileEntry;
import dev.pawl.domain.version.ProjectPaths;
import dev.pawl.store.database.Database;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.statement.PreparedBatch;
import org.jspecify.annotations.Nullable;

/** The files of each version. Version 0 is the empty tree. */
public record Trees(Database database, Blobs blobs) {
    /** The until_version of a row that head still has. */
    private static final int OPEN = Integer.MAX_VALUE;

    public Tree at(ProjectRef project, int version) {
        return new Tree(database, blobs, project, version);
    }

    /** The files that differ between two versions, in either direction, by path. */
    public List<FileChange> diff(String projectId, int from, int to) {
        return touched(projectId, from, from, to).stream()
                .filter(FileChange::differs)
                .toList();
    }

    /**
     * Each path that any version in the span of these three changed, as it is in {@code from} and in {@code to}. The
     * cost is that of the changes, whatever the size of the project.
     */
    public List<FileChange> touched(String projectId, int from, int alsoFrom, int to) {
        SortedMap<String, FileChange> changes = new TreeMap<>();
        database.read(handle -> handle.createQuery("""
                        select * from files where project = :project and from_version > :low and from_version <= :high
                          and from_version > 0
                        union all
                        select * from files where project = :project and until_version > :low and until_version <= :high
                          and size >= 0""")
                        .bind("project", projectId)
                        .bind("low", Math.min(Math.min(from, alsoFrom), to))
                        .bind("high", Math.max(Math.max(from, alsoFrom), to))
                        .map((row, context) ->
                                new FileChange(row.getString("path"), entryAt(row, from), entryAt(row, to)))
                        .list())
                .forEach(change -> changes.merge(change.path(), change, Trees::combine));
        return List.copyOf(changes.values());
    }

    private static @Nullable FileEntry entryAt(ResultSet row, int version) throws SQLException {
        return row.getInt("from_version") <= version && version < row.getInt("until_version") ? Tree.entry(row) : null;
    }

    private static FileChange combine(FileChange one, FileChange other) {
        return new FileChange(
                one.path(),
                one.before() == null ? other.before() : one.before(),
                one.after() == null ? other.after() : one.after());
    }

    /** Makes the tree of a new head from the one before it. */
    void append(Handle handle, String projectId, int version, List<FileChange> changes) {
        PreparedBatch close = handle.prepareBatch(
                "update files set until_version = ? where project = ? and path = ? and until_version = ?");
        PreparedBatch open = handle.prepareBatch("insert into files values (?, ?, ?, ?, ?, ?, ?, ?)");
        for (FileChange change : changes) {
            if (change.before() != null) {
                close.add(version, projectId, change.path(), OPEN);
            }
            FileEntry file = change.after();
            if (file != null) {
                open.add(
                        projectId,
                        change.path(),
                        ProjectPaths.fileName(change.path()),
                        version,
                        OPEN,
                        file.hash(),
                        file.size(),
                        file.executable());
            }
        }
        close.execute();
        open.execute();
    }
}
