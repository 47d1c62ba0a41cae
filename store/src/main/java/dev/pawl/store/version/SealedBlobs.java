package dev.pawl.store.version;

import dev.pawl.domain.Limits;
import dev.pawl.domain.version.SecretFiles;
import dev.pawl.store.database.Cipher;
import dev.pawl.store.database.Database;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import org.jdbi.v3.core.Handle;

/** The contents of {@link SecretFiles}, by hash and encrypted. {@link Blobs} looks here for what it does not have. */
public record SealedBlobs(Database database, Cipher cipher) {
    /** Until an upgrade is over, older nodes must still find the contents that they stored. */
    private static final Duration UPGRADE = Duration.ofDays(1);

    private static final int REMOVED_AT_ONCE = 1000;

    private static final String UNUSED = """
            touched_at < ? and not exists (select 1 from files f join projects p on p.id = f.project
                                           where f.hash = sealed_blobs.hash and p.tenant = sealed_blobs.tenant)""";

    public static boolean suits(String path, long size) {
        return size > 0 && size <= Limits.SECRET_FILE_BYTES && SecretFiles.mayHoldSecrets(path);
    }

    void put(Handle handle, String tenant, String hash, byte[] content) {
        handle.execute(
                "insert into sealed_blobs values (?, ?, ?, ?) on conflict (tenant, hash) do update set touched_at = excluded.touched_at",
                tenant,
                hash,
                Database.now(),
                cipher.sealBytes(content, tenant + hash));
    }

    Optional<byte[]> get(String tenant, String hash) {
        return database.find(
                        byte[].class, "select content from sealed_blobs where tenant = ? and hash = ?", tenant, hash)
                .map(content -> cipher.openBytes(content, tenant + hash));
    }

    /** True from some time after it was first asked. */
    public boolean mayTakeOver() {
        database.execute(
                "update deployment set seals_from = ? where seals_from is null",
                Instant.now().plus(UPGRADE).toEpochMilli());
        return database.find(long.class, "select seals_from from deployment").orElseThrow() <= Database.now();
    }

    /** For a content that an older release stored, or that had another name then. */
    public void takeOver(String tenant, String hash) {
        database.write(handle -> {
            handle.select(
                            "delete from blobs where tenant = ? and hash = ? and length(content) between 1 and ? returning content",
                            tenant,
                            hash,
                            Limits.SECRET_FILE_BYTES)
                    .mapTo(byte[].class)
                    .findOne()
                    .ifPresent(content -> put(handle, tenant, hash, content));
            return true;
        });
    }

    /** One at a time, so that it holds no lock while it waits for another. */
    public int removeUnused(Instant before) {
        return database
                .list(
                        (row, _) -> Map.entry(row.getString("tenant"), row.getString("hash")),
                        "select tenant, hash from sealed_blobs where " + UNUSED + " limit ?",
                        before.toEpochMilli(),
                        REMOVED_AT_ONCE)
                .stream()
                .mapToInt(row -> database.execute(
                        "delete from sealed_blobs where tenant = ? and hash = ? and " + UNUSED,
                        row.getKey(),
                        row.getValue(),
                        before.toEpochMilli()))
                .sum();
    }
}
