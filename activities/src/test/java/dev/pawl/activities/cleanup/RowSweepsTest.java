package dev.pawl.activities.cleanup;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pawl.domain.Hashes;
import dev.pawl.domain.version.Change;
import dev.pawl.store.Store;
import dev.pawl.workflows.cleanup.CleanupRules;
import dev.pawl.workflows.cleanup.Swept;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RowSweepsTest {
    @Test
    void eachRunLooksAtTheNextStretchOfContentsUntilAllUnusedOnesAreGone(@TempDir Path folder) {
        Duration none = Duration.ZERO;
        CleanupRules rules = new CleanupRules(false, 1, 250, none, none, none, none);
        Instant later = Instant.now().plusSeconds(3600);
        try (Store store = Store.open(
                "jdbc:sqlite:" + folder.resolve("pawl.db"), Base64.getEncoder().encodeToString(new byte[32]))) {
            for (String tenant : List.of("a", "b")) {
                store.tenants().addKey(tenant, "key-" + tenant);
                submit(store, tenant, "kept");
                String id = submit(store, tenant, "deleted");
                store.projects().delete(id);
                store.projects().purge(id);
            }

            List<Swept> runs = new ArrayList<>();
            String resumeAt = "";
            do {
                runs.add(new RowSweeps(store.leftovers(), store.sealedBlobs()).contents(rules, later, resumeAt));
                resumeAt = runs.get(runs.size() - 1).resumeAt();
            } while (!resumeAt.isEmpty());

            assertThat(runs).hasSize(3);
            assertThat(runs.stream().mapToInt(Swept::count).sum()).isEqualTo(300);
            assertThat(store.leftovers().contentsAfter("", "", later, 1000)).hasSize(300);
        }
    }

    @Test
    void aSecretFileThatAnOlderReleaseStoredIsEncryptedOnceTheUpgradeIsOver(@TempDir Path folder) {
        Duration none = Duration.ZERO;
        CleanupRules rules = new CleanupRules(false, 1, 250, none, none, none, none);
        try (Store store = Store.open(
                "jdbc:sqlite:" + folder.resolve("pawl.db"), Base64.getEncoder().encodeToString(new byte[32]))) {
            store.tenants().addKey("a", "key");
            submit(store, "a", "old");
            store.database().execute("update files set path = '.env', name = '.env' where path = '7.txt'");
            RowSweeps sweeps = new RowSweeps(store.leftovers(), store.sealedBlobs());

            sweeps.contents(rules, Instant.now(), "");
            assertThat(store.leftovers().contentsAfter("", "", Instant.now(), 1000))
                    .hasSize(150);

            store.database().execute("update deployment set seals_from = 0");
            sweeps.contents(rules, Instant.now(), "");
            assertThat(store.leftovers().contentsAfter("", "", Instant.now(), 1000))
                    .hasSize(149);
            assertThat(store.blobs().get("a", Hashes.sha256("old7"))).contains("old7".getBytes(UTF_8));
        }
    }

    private static String submit(Store store, String tenant, String name) {
        List<Change.File> files = IntStream.range(0, 150)
                .mapToObj(number -> new Change.File(number + ".txt", (name + number).getBytes(UTF_8), null))
                .toList();
        return store.versions()
                .submit(tenant, name, Change.of(files, null), null)
                .project()
                .id();
    }
}
