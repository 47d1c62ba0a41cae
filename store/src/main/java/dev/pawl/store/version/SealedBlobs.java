package dev.pawl.store.version;

import dev.pawl.domain.version.SecretFiles;
import dev.pawl.store.database.Cipher;
import dev.pawl.store.database.Database;
import java.time.Instant;
import java.util.Optional;
import org.jdbi.v3.core.Handle;

/** The contents of {@link SecretFiles}, by hash and encrypted. {@link Blobs} looks here for what it does not have. */
public record SealedBlobs(Database database, Cipher cipher) {
    /** Each read opens the whole content. */
    private static final int MOST_BYTES = 1 << 20;

    private static final String UNUSED = """
            touched_at < ? and not exists (select 1 from files f join projects p on p.id = f.project
                                           where f.hash = sealed_blobs.hash and p.tenant = sealed_blobs.tenant)""";

    public static boolean suits(String path, long size) {
        return size <= MOST_BYTES && SecretFiles.mayHoldSecrets(path);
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

    /** For a content that an older release stored, or that had another name then. */
    public void takeOver(String tenant, String hash) {
        database.write(handle -> {
            handle.select(
                            "delete from blobs where tenant = ? and hash = ? and length(content) <= ? returning content",
                            tenant,
                            hash,
                            MOST_BYTES)
                    .mapTo(byte[].class)
                    .findOne()
                    .ifPresent(content -> put(handle, tenant, hash, content));
            return true;
        });
    }

    public int removeUnused(Instant before) {
        return database.execute("delete from sealed_blobs where " + UNUSED, before.toEpochMilli());
    }
}
