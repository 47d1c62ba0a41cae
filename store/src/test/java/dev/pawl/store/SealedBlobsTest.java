package dev.pawl.store;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pawl.domain.Hashes;
import dev.pawl.domain.Refusal;
import dev.pawl.domain.version.Change;
import dev.pawl.store.upkeep.Leftovers;
import dev.pawl.store.version.Tree;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class SealedBlobsTest extends OnEachEngine {
    private static final String ENV = "KEY=open-sesame";

    @Test
    void secretFilesAreStoredEncryptedAndReadAsTheyWereSent() {
        submit(Change.of(
                List.of(
                        file("api/.env.local", ENV),
                        file("copy.txt", ENV),
                        file(".npmrc", "_auth=open-sesame"),
                        file(".env", ""),
                        file("a.txt", "a")),
                null));

        assertThat(stored("blobs")).containsExactlyInAnyOrder("", "a");
        assertThat(stored("sealed_blobs")).hasSize(2).noneMatch(content -> content.contains("open-sesame"));
        assertThat(read())
                .containsOnly(
                        Map.entry("api/.env.local", ENV),
                        Map.entry("copy.txt", ENV),
                        Map.entry(".npmrc", "_auth=open-sesame"),
                        Map.entry(".env", ""),
                        Map.entry("a.txt", "a"));
        assertThat(store.blobs().slice(tenant, Hashes.sha256(ENV), 4, 100)).contains("open-sesame".getBytes(UTF_8));
    }

    @Test
    void oneThatIsStoredAsItIsGetsEncryptedAndGoesWithItsProject() {
        submit(Change.of(List.of(file("env.txt", ENV), file("a.txt", "a")), null));
        store.database()
                .execute("update files set path = '.env', name = '.env' where project = ? and path = 'env.txt'", id());
        Instant later = Instant.now().plusSeconds(60);

        store.leftovers().contentsAfter(tenant, "", later, 2).stream()
                .filter(Leftovers.Content::secret)
                .forEach(content -> store.sealedBlobs().takeOver(tenant, content.hash()));
        store.sealedBlobs().removeUnused(later);

        assertThat(stored("blobs")).containsExactly("a");
        assertThat(read()).containsEntry(".env", ENV);
        String id = id();
        store.projects().delete(id);
        store.projects().purge(id);
        store.sealedBlobs().removeUnused(later);
        assertThat(stored("sealed_blobs")).isEmpty();
    }

    @Test
    void secretFilesThatCouldNotAllBeMaskedAndEncryptedAreRefused() {
        assertRefused(Refusal.Code.LIMIT_EXCEEDED, () -> submit(write(".env", "x".repeat((1 << 20) + 1))));
        submit(write(".env", "x".repeat(1 << 20)));
        assertRefused(Refusal.Code.LIMIT_EXCEEDED, () -> submit(write("api/.npmrc", "x")));
        submit(write(".gitignore", "x"));

        assertThat(stored("blobs")).containsExactly("x");
        assertThat(store.trees().at(project().ref(), 2).secretFiles()).containsOnlyKeys(".env");
    }

    private Map<String, String> read() {
        Map<String, String> files = new HashMap<>();
        Tree tree = store.trees().at(project().ref(), 1);
        tree.readEach(tree.paths(), (path, content) -> files.put(path, new String(content, UTF_8)));
        return files;
    }

    private List<String> stored(String table) {
        return store
                .database()
                .list(byte[].class, "select content from " + table + " where tenant = ?", tenant)
                .stream()
                .map(content -> new String(content, UTF_8))
                .toList();
    }
}
