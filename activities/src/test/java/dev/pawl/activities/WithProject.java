package dev.pawl.activities;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.pawl.activities.recipe.RecipeCache;
import dev.pawl.core.secrets.Secrets;
import dev.pawl.domain.project.ProjectRef;
import dev.pawl.domain.project.Settings;
import dev.pawl.domain.version.Change;
import dev.pawl.store.Store;
import dev.pawl.store.sandbox.SandboxRecord;
import dev.pawl.store.tenant.Tenants;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** A real store with one project, whose first version is stored and not built. */
public abstract class WithProject {
    protected static final Duration LEASE = Duration.ofSeconds(30);
    protected static final ActivitySettings SETTINGS =
            new ActivitySettings("pawl", LEASE, LEASE, LEASE, LEASE, LEASE, LEASE, null, "", false);

    protected Store store;
    protected RecipeCache recipes;
    protected ProjectRef ref;
    protected String id;

    @BeforeEach
    protected void open(@TempDir Path folder) {
        store = Store.open(
                "jdbc:sqlite:" + folder.resolve("pawl.db"), Base64.getEncoder().encodeToString(new byte[32]));
        store.tenants().addKey(Tenants.DEFAULT, "key");
        recipes = new RecipeCache(
                store.trees(),
                store.projects(),
                store.lockfiles(),
                store.versions(),
                new Secrets(store.versions(), store.trees(), store.workspaces()),
                SETTINGS);
        submit(false, "a.txt", "one", "b.txt", "one");
        ref = store.projects().byName(Tenants.DEFAULT, "shop").orElseThrow().ref();
        id = ref.id();
    }

    @AfterEach
    protected void close() {
        store.close();
    }

    /** Takes paths and their contents in turn. */
    protected int submit(boolean build, String... files) {
        List<Change.File> written = IntStream.range(0, files.length / 2)
                .mapToObj(each -> new Change.File(files[2 * each], files[2 * each + 1].getBytes(UTF_8), false))
                .toList();
        Change change = new Change(written, List.of(), List.of(), List.of(), false, null, false, build, null);
        return store.versions()
                .submit(Tenants.DEFAULT, "shop", change, null)
                .build()
                .version();
    }

    protected void boot(String key, SandboxRecord.Role role) {
        store.sandboxes().claim(id, key, role, "pawl", 0);
        store.sandboxes().created(key, new SandboxRecord.Access("i" + key, "sandbox.test", null, null));
    }

    protected void useTemplate(String template) {
        store.versions()
                .configure(
                        Tenants.DEFAULT,
                        "shop",
                        _ -> new Settings(Map.of(), null, null, null, List.of(), template),
                        null);
    }
}
