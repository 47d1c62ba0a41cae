package dev.pawl.store.data;

import dev.pawl.domain.data.DataFile;
import dev.pawl.domain.data.DataSave;
import dev.pawl.store.database.Database;
import dev.pawl.store.database.Rows;
import dev.pawl.store.database.StoredJson;
import dev.pawl.store.project.Projects;
import dev.pawl.store.sandbox.SandboxRecord;
import dev.pawl.store.sandbox.Sandboxes;
import java.time.Instant;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.statement.PreparedBatch;
import org.jspecify.annotations.Nullable;

/** Each save builds on the one before it, and only the sandbox that has the real data can add one. */
public record DataSaves(Database database, DataChunks chunks, Sandboxes sandboxes, Projects projects) {
    /** The until_save of a row that the latest save still has. */
    private static final int OPEN = Integer.MAX_VALUE;

    private static final String OWNED = " where project = ? and role = ? ";

    /** Why a save outlasts later ones, and how many of its kind do. */
    public enum KeptFor {
        ROUTINE(3),
        /** It was the last before an edit. */
        EDIT(3),
        /** An edit or an earlier save took the place of its files. */
        REPLACED(5);

        private final int count;

        KeptFor(int count) {
            this.count = count;
        }
    }

    public DataSave latest(DataOwner owner) {
        return all(owner).stream().findFirst().orElse(DataSave.NONE);
    }

    public Optional<DataSave> get(DataOwner owner, int number) {
        return all(owner).stream().filter(save -> save.number() == number).findFirst();
    }

    /** Newest first. */
    public List<DataSave> all(DataOwner owner) {
        return database.list(
                (row, _) -> new DataSave(
                        row.getInt("number"),
                        row.getString("token"),
                        row.getInt("version"),
                        row.getInt("file_count"),
                        row.getInt("left_out"),
                        Rows.instant(row, "saved_at")),
                "select * from data_saves" + OWNED + "order by number desc",
                owner.and());
    }

    /** In the order of their paths. */
    public List<DataFile> files(DataOwner owner, DataSave save) {
        return save.fileCount() == 0
                ? List.of()
                : select(
                        "and from_save <= ? and until_save > ? order by path", owner.and(save.number(), save.number()));
    }

    public Optional<DataFile> file(DataOwner owner, DataSave save, String path) {
        return select(
                        "and path = ? and from_save <= ? and until_save > ?",
                        owner.and(path, save.number(), save.number()))
                .stream()
                .findFirst();
    }

    /** Whether the sandbox still has the real data, no later work has taken it, and no other save came first. */
    public boolean mayFollow(SandboxRecord seen, DataSave base) {
        return sandboxes
                        .held(seen.key())
                        .filter(now -> now.epoch() == seen.epoch() && now.data().isReal())
                        .isPresent()
                && latest(DataOwner.of(seen)).token().equals(base.token());
    }

    /** Stores chunks ahead of their save, so that no transaction is large. False unless {@link #mayFollow}. */
    public boolean prepare(SandboxRecord sandbox, DataSave base, List<DataChunks.Chunk> sent) {
        return database.write(sandbox.projectId(), handle -> {
            boolean may = mayFollow(sandbox, base);
            if (may) {
                chunks.put(handle, DataOwner.of(sandbox), base.number() + 1, sent);
            }
            return may;
        });
    }

    /** False unless {@link #mayFollow}. */
    public boolean add(
            SandboxRecord sandbox, DataSave base, DataSave save, List<DataFile> changed, List<String> removed) {
        return database.write(sandbox.projectId(), handle -> {
            boolean may = mayFollow(sandbox, base);
            if (may) {
                append(handle, DataOwner.of(sandbox), save, changed, removed);
            }
            return may;
        });
    }

    /** Asks the preview's next work to bring back this save. 0 stands for no data, and null takes the request back. */
    public void askToRewind(String projectId, @Nullable Integer number) {
        database.update(
                projectId,
                handle -> handle.createUpdate("update projects set data_rewind = :number where id = :id")
                        .bindByType("number", number, Integer.class)
                        .bind("id", projectId)
                        .execute());
    }

    public Optional<Integer> rewindAskedFor(DataOwner owner) {
        return owner.role() == SandboxRecord.Role.WORKSPACE
                ? Optional.empty()
                : database
                        .list(
                                Integer.class,
                                "select data_rewind from projects where id = ? and data_rewind is not null",
                                owner.projectId())
                        .stream()
                        .findFirst();
    }

    /** Adds a save of files that earlier saves have, and keeps the one before it. */
    public void rewind(DataOwner owner, int version, Collection<DataFile> files) {
        database.update(owner.projectId(), handle -> {
            DataSave base = latest(owner);
            keep(owner, base, KeptFor.REPLACED);
            askToRewind(owner.projectId(), null);
            Set<DataFile> before = Set.copyOf(files(owner, base));
            Set<String> paths = files.stream().map(DataFile::path).collect(Collectors.toSet());
            append(
                    handle,
                    owner,
                    new DataSave(
                            base.number() + 1, UUID.randomUUID().toString(), version, files.size(), 0, Instant.now()),
                    files.stream().filter(file -> !before.contains(file)).toList(),
                    before.stream()
                            .map(DataFile::path)
                            .filter(path -> !paths.contains(path))
                            .toList());
        });
    }

    private void append(Handle handle, DataOwner owner, DataSave save, List<DataFile> changed, List<String> removed) {
        // The sum keeps the database to the index of paths.
        PreparedBatch close = handle.prepareBatch("update data_files set until_save = " + save.number() + OWNED
                + "and path = ? and until_save + 0 = " + OPEN);
        Stream.concat(removed.stream(), changed.stream().map(DataFile::path))
                .forEach(path -> close.add(owner.and(path)));
        close.execute();
        PreparedBatch open = handle.prepareBatch("insert into data_files values (?, ?, ?, ?, ?, ?)");
        changed.forEach(file ->
                open.add(owner.and(file.path(), save.number(), OPEN, StoredJson.MAPPER.writeValueAsString(file))));
        open.execute();
        handle.execute(
                "insert into data_saves (project, role, number, token, version, file_count, left_out, saved_at) values (?, ?, ?, ?, ?, ?, ?, ?)",
                owner.and(
                        save.number(),
                        save.token(),
                        save.version(),
                        save.fileCount(),
                        save.leftOut(),
                        save.savedAt().toEpochMilli()));
        chunks.removeUnused(handle, owner, save.number(), changed);
        prune(handle, owner);
    }

    public void keep(DataOwner owner, DataSave save, KeptFor reason) {
        if (save.fileCount() > 0) {
            database.execute(
                    "update data_saves set kept_for = '" + reason + "'" + OWNED
                            + "and number = ? and kept_for <> 'REPLACED'",
                    owner.and(save.number()));
        }
    }

    /** Removes every save, and marks the sandboxes that hold the data for release. */
    public void reset(DataOwner owner) {
        database.update(owner.projectId(), handle -> {
            Stream.of("data_saves", "data_files", "data_chunks")
                    .forEach(table -> handle.execute("delete from " + table + OWNED, owner.and()));
            handle.execute("update sandboxes set data = 'DISCARDED'" + OWNED, owner.and());
            if (owner.role() == SandboxRecord.Role.PREVIEW) {
                projects.intend(owner.projectId(), "sandbox = null, data_rewind = null");
            }
        });
    }

    private void prune(Handle handle, DataOwner owner) {
        int wanted = rewindAskedFor(owner).orElse(0);
        for (KeptFor reason : KeptFor.values()) {
            handle.select(
                            "select number from data_saves" + OWNED
                                    + "and kept_for = ? and number <> ? order by number desc limit 100 offset ?",
                            owner.and(reason.name(), wanted, reason.count))
                    .mapTo(int.class)
                    .list()
                    .forEach(number ->
                            handle.execute("delete from data_saves" + OWNED + "and number = ?", owner.and(number)));
        }
        String inNoSave = "and until_save < " + OPEN
                + " and not exists (select 1 from data_saves s where s.project = data_files.project"
                + " and s.role = data_files.role and s.number >= from_save and s.number < until_save)";
        List<DataFile> gone = select(inNoSave, owner.and());
        handle.execute("delete from data_files" + OWNED + inNoSave, owner.and());
        for (DataFile file : gone) {
            Set<String> unused = new HashSet<>(file.chunks());
            select("and path = ?", owner.and(file.path()))
                    .forEach(kept -> kept.chunks().forEach(unused::remove));
            chunks.remove(
                    handle,
                    owner,
                    unused.stream().map(hash -> Map.entry(file.path(), hash)).toList());
        }
    }

    private List<DataFile> select(String condition, Object[] arguments) {
        return database.list(
                (row, _) -> StoredJson.MAPPER.readValue(row.getString("file"), DataFile.class),
                "select file from data_files" + OWNED + condition,
                arguments);
    }
}
