package dev.pawl.store.command;

import dev.pawl.domain.Hashes;
import dev.pawl.domain.command.Artifact;
import dev.pawl.store.database.Database;
import dev.pawl.store.database.Rows;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The files that come out of the workspace. Storing the same one again does nothing, so a step may be repeated. */
public record Artifacts(Database database) {

    /** Stores a file of the display folder. False if the project has no room for it. */
    public boolean keep(String projectId, @Nullable Integer command, String path, byte[] content) {
        return database.write(projectId, handle -> {
            long used = handle.select(
                            "select coalesce(sum(stored_bytes), 0) from artifacts where project = ?", projectId)
                    .mapTo(long.class)
                    .one();
            if (used + content.length > Artifact.MAX_TOTAL_BYTES) {
                note(projectId, command, path, Artifact.Status.NO_ROOM, content.length);
                return false;
            }
            add(projectId, command, path, Artifact.Status.STORED, content.length, content);
            return true;
        });
    }

    /** Stores the workspace's side of a conflict, past the limit too: it is about to be overwritten. */
    public void keepConflict(String projectId, @Nullable Integer command, String path, byte[] content) {
        add(projectId, command, path, Artifact.Status.CONFLICT, content.length, content);
    }

    /** Lists a file that is not stored, once, however many commands find it there. */
    public void note(String projectId, @Nullable Integer command, String path, Artifact.Status status, long size) {
        add(projectId, command, path, status, size, null);
    }

    private void add(
            String projectId,
            @Nullable Integer command,
            String path,
            Artifact.Status status,
            long size,
            byte @Nullable [] content) {
        String fingerprint = Hashes.sha256(
                status + " " + (content == null ? size : command + " " + Hashes.sha256(content)) + " " + path);
        database.update(
                projectId,
                handle -> handle.createUpdate("""
                insert into artifacts
                select p.id, (select coalesce(max(id), 0) + 1 from artifacts where project = p.id),
                  :command, :path, :status, :size, :fingerprint, :stored, :now, :content
                from projects p where p.id = :project
                  and not exists (select 1 from artifacts where project = p.id and fingerprint = :fingerprint)""")
                        .bind("project", projectId)
                        .bind("command", command)
                        .bind("path", path)
                        .bind("status", status)
                        .bind("size", size)
                        .bind("fingerprint", fingerprint)
                        .bind("stored", content == null ? 0 : size)
                        .bind("now", Database.now())
                        .bind("content", content)
                        .execute());
    }

    public Optional<Artifact> get(String projectId, int id) {
        return select("project = ? and id = ?", projectId, id).stream().findFirst();
    }

    /** A page, newest first. */
    public List<Artifact> before(String projectId, int id, int limit) {
        return select("project = ? and id < ? order by id desc limit ?", projectId, id, limit);
    }

    public List<Artifact> ofCommand(String projectId, int command) {
        return select("project = ? and command = ? order by id", projectId, command);
    }

    /** A stretch of its content. Empty if it has none. */
    public Optional<byte[]> slice(String projectId, int id, int offset, int length) {
        return database.find(
                byte[].class,
                "select substr(content, ?, ?) from artifacts where project = ? and id = ? and content is not null",
                offset + 1,
                length,
                projectId,
                id);
    }

    public void delete(String projectId, int id) {
        database.disk()
                .evenIfFull(() -> database.executeIn(
                        projectId,
                        "update artifacts set fingerprint = null, content = null, stored_bytes = 0 where project = ? and id = ?",
                        projectId,
                        id));
    }

    private List<Artifact> select(String condition, Object... arguments) {
        return database.read(handle -> handle.select(
                        "select id, command, path, status, size, created_at from artifacts where fingerprint is not null and "
                                + condition,
                        arguments)
                .map((row, context) -> new Artifact(
                        row.getInt("id"),
                        Rows.integer(row, "command"),
                        row.getString("path"),
                        Artifact.Status.valueOf(row.getString("status")),
                        row.getLong("size"),
                        Rows.instant(row, "created_at")))
                .list());
    }
}
