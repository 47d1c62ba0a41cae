package dev.pawl.store.version;

import static java.util.Objects.requireNonNull;

import dev.pawl.domain.Hashes;
import dev.pawl.domain.version.Change;
import dev.pawl.domain.version.FileEntry;
import dev.pawl.store.database.Database;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.function.BiConsumer;
import java.util.function.ToLongFunction;
import java.util.stream.Collectors;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.statement.PreparedBatch;

/** File contents, by hash. */
public record Blobs(Database database, SealedBlobs sealedBlobs) {
    private static final int HASHES_PER_QUERY = 500;
    private static final int BYTES_PER_READ = 128 << 10;
    private static final int BYTES_PER_WRITE = 4 << 20;

    private static final String INSERT =
            "insert into blobs values (?, ?, ?, ?) on conflict (tenant, hash) do update set touched_at = excluded.touched_at";

    /**
     * Call it in the transaction that refers to the contents. Touching a row that exists keeps cleanup from removing
     * it at that moment; the order by hash keeps two such transactions from deadlocking.
     */
    void put(Handle handle, String tenant, SortedMap<String, Change.File> contents) {
        Map<Boolean, List<Change.File>> bySecrecy = contents.values().stream()
                .collect(Collectors.partitioningBy(file -> SealedBlobs.suits(file.path(), file.size())));
        requireNonNull(bySecrecy.get(true))
                .forEach(file -> sealedBlobs.put(handle, tenant, file.hash(), file.content()));
        for (List<Change.File> files :
                batches(requireNonNull(bySecrecy.get(false)), Change.File::size, BYTES_PER_WRITE)) {
            // The handle would keep each statement, and what was bound to it, until the transaction ends.
            try (PreparedBatch batch = handle.prepareBatch(INSERT)) {
                files.forEach(file -> batch.add(tenant, file.hash(), Database.now(), file.content()));
                batch.execute();
            }
        }
    }

    public String put(Handle handle, String tenant, byte[] content) {
        String hash = Hashes.sha256(content);
        handle.execute(INSERT, tenant, hash, Database.now(), content);
        return hash;
    }

    public Optional<byte[]> get(String tenant, String hash) {
        return database.find(byte[].class, "select content from blobs where tenant = ? and hash = ?", tenant, hash)
                .or(() -> sealedBlobs.get(tenant, hash));
    }

    /** The size of a content that is not encrypted. */
    public Optional<Long> size(String tenant, String hash) {
        return database.find(
                Long.class, "select length(content) from blobs where tenant = ? and hash = ?", tenant, hash);
    }

    /** A stretch of a content, which is shorter at the content's end. */
    public Optional<byte[]> slice(String tenant, String hash, int offset, int length) {
        return database.find(
                        byte[].class,
                        "select substr(content, ?, ?) from blobs where tenant = ? and hash = ?",
                        offset + 1,
                        length,
                        tenant,
                        hash)
                .or(() -> sealedBlobs
                        .get(tenant, hash)
                        .map(whole -> Arrays.copyOfRange(whole, offset, Math.min(whole.length, offset + length))));
    }

    /** Hands over each file's content in the map's order, with few in memory at a time and no connection held. */
    public void readEach(String tenant, Map<String, FileEntry> files, BiConsumer<String, byte[]> reader) {
        batches(files.entrySet(), file -> file.getValue().size(), BYTES_PER_READ)
                .forEach(batch -> readBatch(tenant, batch, reader));
    }

    /** A batch is over {@code bytes} only if it has one file. */
    private static <T> List<List<T>> batches(Collection<T> files, ToLongFunction<T> size, int bytes) {
        List<List<T>> batches = new ArrayList<>();
        long filled = 0;
        for (T file : files) {
            filled += size.applyAsLong(file);
            if (batches.isEmpty() || batches.getLast().size() == HASHES_PER_QUERY || filled > bytes) {
                batches.add(new ArrayList<>());
                filled = size.applyAsLong(file);
            }
            batches.getLast().add(file);
        }
        return batches;
    }

    private void readBatch(String tenant, List<Map.Entry<String, FileEntry>> files, BiConsumer<String, byte[]> reader) {
        Map<String, byte[]> contents = database.read(handle -> handle.createQuery(
                        "select hash, content from blobs where tenant = :tenant and hash in (<hashes>)")
                .bind("tenant", tenant)
                .bindList(
                        "hashes",
                        files.stream().map(file -> file.getValue().hash()).toList())
                .map((row, context) -> Map.entry(row.getString("hash"), row.getBytes("content")))
                .collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue)));
        for (Map.Entry<String, FileEntry> file : files) {
            String hash = file.getValue().hash();
            reader.accept(
                    file.getKey(),
                    Optional.ofNullable(contents.get(hash))
                            .or(() -> sealedBlobs.get(tenant, hash))
                            .orElseThrow(() -> new IllegalStateException("No content is stored for " + file.getKey())));
        }
    }
}
