package dev.pawl.activities.spare;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.pawl.activities.ActivitySettings;
import dev.pawl.activities.recipe.RecipeCache;
import dev.pawl.core.sandbox.SandboxHandle;
import dev.pawl.domain.Hashes;
import dev.pawl.domain.build.Blueprint;
import dev.pawl.domain.build.Recipe;
import dev.pawl.store.version.Tree;
import dev.pawl.store.version.Trees;
import dev.pawl.workflows.Target;
import jakarta.inject.Named;
import java.util.Optional;
import java.util.function.Supplier;

/** The spare that would suit a version best. A build asks at its claim, at its first write and at its order. */
@Named
public final class VersionBlueprints {
    private static final int MOST_CACHED = 16;

    /** Only then is the answer kept, since a blueprint holds its lockfile. */
    private static final int SMALL_LOCKFILE_BYTES = 1 << 20;

    private record Key(String projectId, int version, Optional<String> lockfileHash) {}

    private final Trees trees;
    private final RecipeCache recipes;
    private final ActivitySettings settings;
    private final Cache<Key, Blueprint> recent =
            Caffeine.newBuilder().maximumSize(MOST_CACHED).build();

    public VersionBlueprints(Trees trees, RecipeCache recipes, ActivitySettings settings) {
        this.trees = trees;
        this.recipes = recipes;
        this.settings = settings;
    }

    Blueprint of(Target target, boolean withRecordedLockfile) {
        String template = recipes.template(target.project(), target.version());
        Blueprint plain = new Blueprint(
                template,
                Hashes.sha256(template + " " + SandboxHandle.setUpId(settings.browserArguments())),
                null,
                null);
        Recipe.Install install = recipes.recipe(target).install();
        if (install == null) {
            return plain;
        }
        Tree tree = trees.at(target.project(), target.version());
        Optional<byte[]> recorded =
                withRecordedLockfile ? recipes.recordedLockfile(target.project(), install) : Optional.empty();
        Optional<byte[]> lockfile = recorded.or(() -> tree.read(install.lockfile()));
        Supplier<Blueprint> draw =
                () -> Blueprints.of(plain, tree, recipes.settings(target.project(), target.version()), lockfile);
        return lockfile.filter(content -> content.length > SMALL_LOCKFILE_BYTES).isPresent()
                ? draw.get()
                : recent.get(
                        new Key(target.projectId(), target.version(), lockfile.map(Hashes::sha256)), _ -> draw.get());
    }
}
