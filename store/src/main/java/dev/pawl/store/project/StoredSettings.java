package dev.pawl.store.project;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.pawl.domain.Refusal;
import dev.pawl.domain.project.Settings;
import dev.pawl.store.database.Cipher;
import dev.pawl.store.database.Database;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The settings of versions. Small ones are in each version's row. Large ones are stored and opened once: a version that
 * leaves them alone names the version that holds them.
 */
public final class StoredSettings {
    private static final int SMALL_BYTES = 8 << 10;
    private static final int CACHED_CHARS = 16 << 20;

    /** @param holder the version whose row has them, if they are large */
    public record Held(Settings settings, @Nullable Integer holder) {}

    private record Key(String projectId, int holder) {}

    private final Database database;
    private final Cipher cipher;
    private final Cache<Key, Settings> large = Caffeine.newBuilder()
            .maximumWeight(CACHED_CHARS)
            .weigher((Key _, Settings settings) -> (int) settings.envChars() + SMALL_BYTES)
            .build();

    public StoredSettings(Database database, Cipher cipher) {
        this.database = database;
        this.cipher = cipher;
    }

    /** Ask only for a version that is committed, since the answer may be kept. */
    public Optional<Held> of(String projectId, int version) {
        return database.read(handle -> handle.select("""
                        select coalesce(settings_version, version) as holder,
                          case when settings_version is null and length(settings) <= ? then settings end as small
                        from builds where project = ? and version = ?""", SMALL_BYTES, projectId, version)
                .map((row, _) -> {
                    byte[] small = row.getBytes("small");
                    int holder = row.getInt("holder");
                    return small == null
                            ? new Held(large.get(new Key(projectId, holder), this::load), holder)
                            : new Held(open(small, projectId), null);
                })
                .findOne());
    }

    /** Head's settings, or those that the first version will get. */
    Settings ofHead(String projectId) {
        return database.find(int.class, "select head_version from projects where id = ?", projectId)
                .flatMap(head -> head == 0
                        ? database.find(byte[].class, "select settings from projects where id = ?", projectId)
                                .map(encrypted -> open(encrypted, projectId))
                        : of(projectId, head).map(Held::settings))
                .orElse(Settings.DEFAULTS);
    }

    private Settings load(Key key) {
        return database.find(
                        byte[].class,
                        "select settings from builds where project = ? and version = ?",
                        key.projectId(),
                        key.holder())
                .map(encrypted -> open(encrypted, key.projectId()))
                .orElseThrow(() -> new Refusal(Refusal.Code.PROJECT_NOT_FOUND, "The project was deleted."));
    }

    private Settings open(byte[] encrypted, String projectId) {
        return cipher.open(encrypted, projectId, Settings.class);
    }
}
