package dev.pawl.store.command;

import dev.pawl.domain.Hashes;
import dev.pawl.domain.Limits;
import dev.pawl.domain.command.Attachment;
import dev.pawl.store.database.Database;
import dev.pawl.store.database.Rows;
import dev.pawl.store.project.Projects;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/** The files that callers upload for the workspace. */
public record Attachments(Database database, Projects projects) {

    /** Makes the project if it is new, and replaces an attachment of the same name. */
    public Attachment put(String tenant, String project, String fileName, String mediaType, byte[] content) {
        String name = Attachment.checkName(fileName);
        Limits.check(content.length, Limits.FILE_BYTES, "The size of the attachment in bytes");
        Attachment added = new Attachment(
                name, mediaType, content.length, Hashes.sha256(content), Instant.ofEpochMilli(Database.now()));
        return database.write(handle -> {
            String id = projects.obtain(handle, tenant, project).id();
            projects.quotas().checkNewBytes(tenant, content.length);
            delete(id, name);
            List<Attachment> others = of(id);
            Limits.check(others.size() + 1L, Attachment.MAX_COUNT, "The number of attachments");
            Limits.check(
                    others.stream().mapToLong(Attachment::size).sum() + content.length,
                    Attachment.MAX_TOTAL_BYTES,
                    "The size of all attachments in bytes");
            handle.execute(
                    "insert into attachments values (?, ?, ?, ?, ?, ?, ?)",
                    id,
                    name,
                    mediaType,
                    added.size(),
                    added.sha256(),
                    added.createdAt().toEpochMilli(),
                    content);
            return added;
        });
    }

    public List<Attachment> of(String projectId) {
        return database.read(handle -> handle.select(
                        "select name, media_type, size, hash, created_at from attachments where project = ? order by name",
                        projectId)
                .map((row, context) -> new Attachment(
                        row.getString("name"),
                        row.getString("media_type"),
                        row.getLong("size"),
                        row.getString("hash"),
                        Rows.instant(row, "created_at")))
                .list());
    }

    public Optional<byte[]> content(String projectId, String name) {
        return database.find(
                byte[].class, "select content from attachments where project = ? and name = ?", projectId, name);
    }

    /** A stretch of its content. Empty once it has been replaced or deleted. */
    public Optional<byte[]> slice(String projectId, Attachment attachment, int offset, int length) {
        return database.find(
                byte[].class,
                "select substr(content, ?, ?) from attachments where project = ? and name = ? and hash = ?",
                offset + 1,
                length,
                projectId,
                attachment.name(),
                attachment.sha256());
    }

    /** The nudge is for a workspace that is awake. */
    public void delete(String projectId, String name) {
        database.disk()
                .evenIfFull(() -> database.update(projectId, handle -> {
                    handle.execute("delete from attachments where project = ? and name = ?", projectId, name);
                    projects.nudge(projectId);
                }));
    }
}
