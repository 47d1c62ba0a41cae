package dev.pawl.activities;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.pawl.activities.recipe.Recipes;
import dev.pawl.domain.BuildError;
import dev.pawl.domain.BuildFailure;
import dev.pawl.domain.Plan;
import dev.pawl.domain.Project;
import dev.pawl.domain.ProjectRef;
import dev.pawl.domain.Recipe;
import dev.pawl.domain.Settings;
import dev.pawl.store.Store;
import dev.pawl.workflows.Target;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

/** How each version runs. A version never changes, so the answer is kept. */
final class Launches {
    private static final int CACHED_VERSIONS = 500;

    private record Key(String projectId, int version) {}

    private final Store store;
    private final ActivitySettings defaults;
    private final Cache<Key, Plan.Launch> launches =
            Caffeine.newBuilder().maximumSize(CACHED_VERSIONS).build();
    private final Cache<Key, Plan.Launch> workspaces =
            Caffeine.newBuilder().maximumSize(CACHED_VERSIONS).build();
    private final Cache<Key, Settings> settings =
            Caffeine.newBuilder().maximumSize(CACHED_VERSIONS).build();

    Launches(Store store, ActivitySettings defaults) {
        this.store = store;
        this.defaults = defaults;
    }

    /** Throws a {@link BuildFailure} if the version could not run in any sandbox. */
    Plan.Launch of(ProjectRef project, int version) {
        return launches.get(new Key(project.id(), version), key -> {
            Settings own = settings(project, version);
            return new Plan.Launch(Recipes.detect(store.trees().at(project, version), own), own.env());
        });
    }

    Recipe recipe(Target target) {
        return (target.purpose() == Target.Purpose.WORKSPACE
                        ? ofWorkspace(target.project(), target.version())
                        : of(target.project(), target.version()))
                .recipe();
    }

    /** A workspace holds any version: one that starts no server, and one whose dependencies cannot be read. */
    Plan.Launch ofWorkspace(ProjectRef project, int version) {
        try {
            return withNoServer(project, version);
        } catch (BuildFailure unreadable) {
            return withNoServer(project, 0);
        }
    }

    Optional<BuildError> whyNotInstallable(ProjectRef project, int version) {
        try {
            withNoServer(project, version);
            return Optional.empty();
        } catch (BuildFailure unreadable) {
            return Optional.of(unreadable.error());
        }
    }

    private Plan.Launch withNoServer(ProjectRef project, int version) {
        Settings own = version == 0 ? Settings.DEFAULTS : settings(project, version);
        Settings noServer = new Settings(own.env(), own.installCommand(), "true", null, List.of(), null);
        return workspaces.get(
                new Key(project.id(), version),
                key -> new Plan.Launch(Recipes.detect(store.trees().at(project, version), noServer), own.env()));
    }

    /** The recorded lockfile that an install starts from. */
    Optional<byte[]> recordedLockfile(ProjectRef project, Recipe.Install install) {
        String liveKey = store.projects()
                .byId(project.id())
                .map(Project::liveVersion)
                .map(live -> of(project, live).recipe().install())
                .map(Recipe.Install::key)
                .orElse("");
        return store.lockfiles().best(project, install, liveKey);
    }

    Settings settings(ProjectRef project, int version) {
        if (version == 0) {
            return store.projects().settings(project.id());
        }
        return settings.get(
                new Key(project.id(), version), key -> store.versions().settings(project.id(), version));
    }

    String template(ProjectRef project, int version) {
        return Objects.requireNonNullElse(settings(project, version).template(), defaults.template());
    }

    /** Hides the env values of these versions in text that a sandbox printed. Version 0 has none. */
    UnaryOperator<String> mask(ProjectRef project, int... versions) {
        return new Mask(IntStream.of(versions)
                .filter(version -> version > 0)
                .mapToObj(version -> settings(project, version).env().values())
                .flatMap(Collection::stream)
                .toList());
    }
}
