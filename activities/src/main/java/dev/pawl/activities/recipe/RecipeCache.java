package dev.pawl.activities.recipe;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.pawl.activities.ActivitySettings;
import dev.pawl.core.secrets.Secrets;
import dev.pawl.domain.build.BuildError;
import dev.pawl.domain.build.BuildFailure;
import dev.pawl.domain.build.Plan;
import dev.pawl.domain.build.Recipe;
import dev.pawl.domain.project.Project;
import dev.pawl.domain.project.ProjectRef;
import dev.pawl.domain.project.Settings;
import dev.pawl.store.build.Lockfiles;
import dev.pawl.store.project.Projects;
import dev.pawl.store.version.Trees;
import dev.pawl.store.version.Versions;
import dev.pawl.workflows.Target;
import jakarta.inject.Named;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.ToLongFunction;
import java.util.function.UnaryOperator;

/** How each version runs. A version never changes, so the answer is kept. */
@Named
public final class RecipeCache {
    /** Each cache holds 500 versions, and fewer if they have much in their env. */
    private static final int CACHED_CHARS = 16 << 20;

    private static final int CHARS_BESIDE_ENV = 32 << 10;

    private record Key(String projectId, int version) {}

    private final Trees trees;
    private final Projects projects;
    private final Lockfiles lockfiles;
    private final Versions versions;
    private final Secrets secrets;
    private final ActivitySettings defaults;
    private final Cache<Key, Plan.Launch> previews = cache(launch -> Settings.chars(launch.env()));
    private final Cache<Key, Plan.Launch> workspaces = cache(launch -> Settings.chars(launch.env()));
    private final Cache<Key, Settings> settings = cache(Settings::envChars);

    public RecipeCache(
            Trees trees,
            Projects projects,
            Lockfiles lockfiles,
            Versions versions,
            Secrets secrets,
            ActivitySettings defaults) {
        this.trees = trees;
        this.projects = projects;
        this.lockfiles = lockfiles;
        this.versions = versions;
        this.secrets = secrets;
        this.defaults = defaults;
    }

    private static <V> Cache<Key, V> cache(ToLongFunction<V> envChars) {
        return Caffeine.newBuilder()
                .maximumWeight(CACHED_CHARS)
                .weigher((Key _, V value) -> (int) envChars.applyAsLong(value) + CHARS_BESIDE_ENV)
                .build();
    }

    /** Throws a {@link BuildFailure} if the version could not run in any sandbox. */
    public Plan.Launch of(ProjectRef project, int version) {
        return previews.get(new Key(project.id(), version), key -> {
            Settings own = settings(project, version);
            return new Plan.Launch(Recipes.detect(trees.at(project, version), own), own.env());
        });
    }

    public Recipe recipe(Target target) {
        return (target.purpose() == Target.Purpose.WORKSPACE
                        ? ofWorkspace(target.project(), target.version())
                        : of(target.project(), target.version()))
                .recipe();
    }

    /** A workspace holds any version: one that starts no server, and one whose dependencies cannot be read. */
    public Plan.Launch ofWorkspace(ProjectRef project, int version) {
        try {
            return withNoServer(project, version);
        } catch (BuildFailure unreadable) {
            return withNoServer(project, 0);
        }
    }

    public Optional<BuildError> whyNotInstallable(ProjectRef project, int version) {
        try {
            withNoServer(project, version);
            return Optional.empty();
        } catch (BuildFailure unreadable) {
            return Optional.of(unreadable.error());
        }
    }

    private Plan.Launch withNoServer(ProjectRef project, int version) {
        Settings own = version == 0 ? Settings.DEFAULTS : settings(project, version);

        return workspaces.get(
                new Key(project.id(), version),
                key -> new Plan.Launch(Recipes.withNoServer(trees.at(project, version), own), own.env()));
    }

    /** The recorded lockfile that an install starts from. */
    public Optional<byte[]> recordedLockfile(ProjectRef project, Recipe.Install install) {
        String liveKey = projects.byId(project.id())
                .map(Project::liveVersion)
                .map(live -> of(project, live).recipe().install())
                .flatMap(live -> live.parts().stream()
                        .filter(part -> part.lockfile().equals(install.lockfile()))
                        .findFirst())
                .map(Recipe.Install::key)
                .orElse("");
        return lockfiles.best(project, install, liveKey);
    }

    public Settings settings(ProjectRef project, int version) {
        if (version == 0) {
            return projects.settings(project.id());
        }
        return settings.get(new Key(project.id(), version), key -> versions.settings(project.id(), version));
    }

    public String template(ProjectRef project, int version) {
        return Objects.requireNonNullElse(settings(project, version).template(), defaults.template());
    }

    /** Hides the secrets of these versions in text that a sandbox printed. */
    public UnaryOperator<String> mask(ProjectRef project, int... versions) {
        return secrets.mask(project, versions);
    }

    public UnaryOperator<String> mask(Target target) {
        return target.purpose() == Target.Purpose.WORKSPACE
                ? secrets.ofWorkspace(target.project(), target.version(), Map.of())
                : mask(target.project(), target.version());
    }
}
