package dev.pawl.store.data;

import static java.util.Objects.requireNonNull;

import dev.pawl.domain.data.DataFile;
import dev.pawl.store.database.Cipher;
import dev.pawl.store.database.Database;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.statement.PreparedBatch;

/** The contents of saved files, in parts. */
public record DataChunks(Database database, Cipher cipher) {
    /** A few megabytes at most. */
    private static final int CHUNKS_PER_QUERY = 16;

    public record Chunk(String path, String hash, byte[] content) {}

    /** Hands over these chunks of a file in their order, with no connection held. */
    public void read(DataOwner owner, String path, List<String> hashes, Consumer<byte[]> reader) {
        for (int from = 0; from < hashes.size(); from += CHUNKS_PER_QUERY) {
            List<String> batch = hashes.subList(from, Math.min(hashes.size(), from + CHUNKS_PER_QUERY));
            Map<String, byte[]> sealed = database.read(handle -> handle.createQuery(
                            "select hash, content from data_chunks where project = :project and role = :role and path = :path and hash in (<hashes>)")
                    .bind("project", owner.projectId())
                    .bind("role", owner.role())
                    .bind("path", path)
                    .bindList("hashes", batch)
                    .map((row, _) -> Map.entry(row.getString("hash"), row.getBytes("content")))
                    .collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue)));
            batch.forEach(hash -> reader.accept(cipher.openBytes(
                    requireNonNull(sealed.get(hash), "The save was removed while it was read"), owner.projectId())));
        }
    }

    void put(Handle handle, DataOwner owner, int save, List<Chunk> chunks) {
        PreparedBatch batch =
                handle.prepareBatch("insert into data_chunks values (?, ?, ?, ?, ?, ?) on conflict do nothing");
        chunks.forEach(chunk -> batch.add(
                owner.and(chunk.path(), chunk.hash(), save, cipher.sealBytes(chunk.content(), owner.projectId()))));
        batch.execute();
    }

    /** Removes what attempts at this save have sent in vain. */
    void removeUnused(Handle handle, DataOwner owner, int save, List<DataFile> files) {
        Map<String, Set<String>> used =
                files.stream().collect(Collectors.toMap(DataFile::path, file -> Set.copyOf(file.chunks())));
        remove(
                handle,
                owner,
                handle
                        .select(
                                "select path, hash from data_chunks where project = ? and role = ? and save = ?",
                                owner.and(save))
                        .map((row, _) -> Map.entry(row.getString("path"), row.getString("hash")))
                        .list()
                        .stream()
                        .filter(chunk ->
                                !used.getOrDefault(chunk.getKey(), Set.of()).contains(chunk.getValue()))
                        .toList());
    }

    void remove(Handle handle, DataOwner owner, List<Map.Entry<String, String>> pathsAndHashes) {
        PreparedBatch batch =
                handle.prepareBatch("delete from data_chunks where project = ? and role = ? and path = ? and hash = ?");
        pathsAndHashes.forEach(chunk -> batch.add(owner.and(chunk.getKey(), chunk.getValue())));
        batch.execute();
    }
}
