package dev.pawl.store.version;

import static java.util.Objects.requireNonNull;

import dev.pawl.domain.Hashes;
import dev.pawl.domain.version.FileEntry;
import dev.pawl.store.database.Database;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.stream.Collectors;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.statement.PreparedBatch;

/** File contents, by hash. */
public record Blobs(Database database) {
    private static final int HASHES_PER_QUERY = 500;

    /**
     * Call it in the transaction that refers to the contents. Touching a row that exists keeps cleanup from removing
     * it at that moment; the order by hash keeps two such transactions from deadlocking.
     */
    void put(Handle handle, String tenant, SortedMap<String, byte[]> contents) {
        PreparedBatch batch = handle.prepareBatch(
                "insert into blobs values (?, ?, ?, ?) on conflict (tenant, hash) do update set touched_at = excluded.touched_at");
        contents.forEach((hash, content) -> batch.add(tenant, hash, Database.now(), content));
        batch.execute();
    }

    public String put(Handle handle, String tenant, byte[] content) {
        String hash = Hashes.sha256(content);
        put(handle, tenant, new TreeMap<>(Map.of(hash, content)));
        return hash;
    }

    public Optional<byte[]> get(String tenant, String hash) {
        return database.find(byte[].class, "select content from blobs where tenant = ? and hash = ?", tenant, hash);
    }

    /** Hands over each file's content in the map's order, a few megabytes at a time, with no connection held. */
    public void readEach(String tenant, Map<String, FileEntry> files, BiConsumer<String, byte[]> reader) {
        Map<String, String> batch = new LinkedHashMap<>();
        long bytes = 0;
        for (Map.Entry<String, FileEntry> file : files.entrySet()) {
            batch.put(file.getKey(), file.getValue().hash());
            bytes += file.getValue().size();
            if (batch.size() == HASHES_PER_QUERY || bytes > 4 << 20) {
                readBatch(tenant, batch, reader);
                batch.clear();
                bytes = 0;
            }
        }
        if (!batch.isEmpty()) {
            readBatch(tenant, batch, reader);
        }
    }

    private void readBatch(String tenant, Map<String, String> hashesByPath, BiConsumer<String, byte[]> reader) {
        Map<String, byte[]> contents = database.read(handle -> handle.createQuery(
                        "select hash, content from blobs where tenant = :tenant and hash in (<hashes>)")
                .bind("tenant", tenant)
                .bindList("hashes", List.copyOf(hashesByPath.values()))
                .map((row, context) -> Map.entry(row.getString("hash"), row.getBytes("content")))
                .collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue)));
        hashesByPath.forEach((path, hash) -> reader.accept(path, requireNonNull(contents.get(hash), path)));
    }
}
