package dev.pawl.activities;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.pawl.activities.recipe.Layerable;
import dev.pawl.domain.Dependencies;
import dev.pawl.domain.ProjectRef;
import dev.pawl.domain.Recipe;
import dev.pawl.store.Layer;
import dev.pawl.store.Layers;
import dev.pawl.store.SandboxRecord;
import dev.pawl.store.Store;
import dev.pawl.store.Tree;
import dev.pawl.workflows.Target;
import java.time.Instant;
import java.util.Comparator;
import java.util.Optional;
import java.util.function.Function;

/** Finds the layer that a new sandbox should start from, and the one that should be made. */
final class LayerChoice {
    private final Store store;
    private final Launches launches;
    private final ActivitySettings settings;

    LayerChoice(Store store, Launches launches, ActivitySettings settings) {
        this.store = store;
        this.launches = launches;
        this.settings = settings;
    }

    /** The exact layer, or else the nearest. */
    Optional<SandboxRecord.Origin> choose(Target target) {
        String tenant = target.project().tenant();
        Optional<SandboxRecord.Origin> origin = dependencies(target, true)
                .flatMap(wanted -> store.layers()
                        .exact(tenant, wanted.key())
                        .map(layer -> new SandboxRecord.Origin(
                                layer.id(), result(layer).snapshot(), true))
                        .or(() -> nearest(tenant, wanted)));
        origin.ifPresent(chosen -> store.layers().markUsed(chosen.layer()));
        return origin;
    }

    /** The install that a sandbox made from this layer needs no more, if any. Its lockfile becomes the version's. */
    Optional<Recipe.Install> adopt(Target target, SandboxRecord.Origin origin) {
        Recipe.Install install = launches.recipe(target).install();
        Optional<Layer.Result> exact = store.layers()
                .get(origin.layer())
                .filter(layer -> origin.exact())
                .map(Layer::result);
        if (install == null || exact.isEmpty()) {
            return Optional.empty();
        }
        Tree tree = store.trees().at(target.project(), target.version());
        byte[] produced = exact.get().lockfile().getBytes(UTF_8);
        // The version's own lockfile has its name in it, so that one stays if it says the same.
        byte[] lockfile = tree.read(install.lockfile())
                .filter(own ->
                        dependencies(target, Optional.of(own)).equals(dependencies(target, Optional.of(produced))))
                .orElse(produced);
        store.lockfiles().record(target.project(), target.version(), install, lockfile);
        Steps.warn(store, target, exact.get().warnings());
        return Layerable.hasOwnScripts(tree) ? Optional.empty() : Optional.of(install);
    }

    /**
     * A trial asks for what the next project will bring. It never passes on the lockfile that its own sandbox made,
     * where its own code ran. A rebuild asks for just that lockfile, which is then the layer's key.
     */
    Optional<String> request(Target target) {
        Recipe.Install install = launches.recipe(target).install();
        if (install == null || !store.lockfiles().has(target.project(), install)) {
            return Optional.empty();
        }
        return dependencies(target, target.purpose() != Target.Purpose.TRIAL)
                .flatMap(wanted -> store.layers().request(target.project().tenant(), wanted));
    }

    private Optional<SandboxRecord.Origin> nearest(String tenant, Dependencies wanted) {
        Function<Layer, Double> nearness = layer -> wanted.nearness(new Dependencies.Installed(
                result(layer).direct(),
                result(layer).packages(),
                !result(layer).locked() && layer.createdAt().plus(Layers.FRESH).isAfter(Instant.now())));
        return store.layers().family(tenant, wanted.family()).stream()
                .filter(layer -> result(layer).inertSnapshot() != null && nearness.apply(layer) > 0)
                .max(Comparator.comparing(nearness))
                .map(layer -> new SandboxRecord.Origin(
                        layer.id(), requireNonNull(result(layer).inertSnapshot()), false));
    }

    private Optional<Dependencies> dependencies(Target target, boolean withRecordedLockfile) {
        Recipe.Install install = launches.recipe(target).install();
        if (install == null || !settings.layers()) {
            return Optional.empty();
        }
        Optional<byte[]> recorded =
                withRecordedLockfile ? launches.recordedLockfile(target.project(), install) : Optional.empty();
        return dependencies(
                target,
                recorded.or(() ->
                        store.trees().at(target.project(), target.version()).read(install.lockfile())));
    }

    private Optional<Dependencies> dependencies(Target target, Optional<byte[]> lockfile) {
        ProjectRef project = target.project();
        return Layerable.of(
                store.trees().at(project, target.version()),
                launches.settings(project, target.version()),
                launches.template(project, target.version()),
                lockfile);
    }

    private static Layer.Result result(Layer layer) {
        return requireNonNull(layer.result());
    }
}
