package dev.pawl.activities.layer;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.pawl.activities.ActivitySettings;
import dev.pawl.activities.attempt.StepReporter;
import dev.pawl.activities.recipe.LayerRules;
import dev.pawl.activities.recipe.RecipeCache;
import dev.pawl.domain.build.Dependencies;
import dev.pawl.domain.build.Recipe;
import dev.pawl.domain.project.ProjectRef;
import dev.pawl.store.build.Lockfiles;
import dev.pawl.store.sandbox.Layer;
import dev.pawl.store.sandbox.Layers;
import dev.pawl.store.sandbox.SandboxRecord;
import dev.pawl.store.version.Tree;
import dev.pawl.store.version.Trees;
import dev.pawl.workflows.Target;
import jakarta.inject.Named;
import java.time.Instant;
import java.util.Comparator;
import java.util.Optional;
import java.util.function.Function;

/** Finds the layer that a new sandbox should start from, and the one that should be made. */
@Named
public record LayerChoice(
        Layers layers,
        Trees trees,
        Lockfiles lockfiles,
        StepReporter steps,
        RecipeCache recipes,
        ActivitySettings settings) {

    /** The exact layer, or else the nearest. */
    public Optional<SandboxRecord.Origin> choose(Target target) {
        String tenant = target.project().tenant();
        Optional<SandboxRecord.Origin> origin = dependencies(target, true)
                .flatMap(wanted -> layers.exact(tenant, wanted.key())
                        .map(layer -> new SandboxRecord.Origin(
                                layer.id(), result(layer).snapshot(), true))
                        .or(() -> nearest(tenant, wanted)));
        origin.ifPresent(chosen -> layers.markUsed(chosen.layer()));
        return origin;
    }

    /** The install that a sandbox made from this layer needs no more, if any. Its lockfile becomes the version's. */
    public Optional<Recipe.Install> adopt(Target target, SandboxRecord.Origin origin) {
        Recipe.Install install = recipes.recipe(target).install();
        Optional<Layer.Result> exact =
                layers.get(origin.layer()).filter(layer -> origin.exact()).map(Layer::result);
        if (install == null || exact.isEmpty()) {
            return Optional.empty();
        }
        Tree tree = trees.at(target.project(), target.version());
        byte[] produced = exact.get().lockfile().getBytes(UTF_8);
        // The version's own lockfile has its name in it, so that one stays if it says the same.
        byte[] lockfile = tree.read(install.lockfile())
                .filter(own ->
                        dependencies(target, Optional.of(own)).equals(dependencies(target, Optional.of(produced))))
                .orElse(produced);
        lockfiles.record(target.project(), target.version(), install, lockfile);
        steps.warn(target, exact.get().warnings());
        return LayerRules.hasOwnScripts(tree) ? Optional.empty() : Optional.of(install);
    }

    /**
     * A trial asks for what the next project will bring. It never passes on the lockfile that its own sandbox made,
     * where its own code ran. A rebuild asks for just that lockfile, which is then the layer's key.
     */
    Optional<String> request(Target target) {
        Recipe.Install install = recipes.recipe(target).install();
        if (install == null || !lockfiles.has(target.project(), install)) {
            return Optional.empty();
        }
        return dependencies(target, target.purpose() != Target.Purpose.TRIAL)
                .flatMap(wanted -> layers.request(target.project().tenant(), wanted));
    }

    private Optional<SandboxRecord.Origin> nearest(String tenant, Dependencies wanted) {
        Function<Layer, Double> nearness = layer -> wanted.nearness(new Dependencies.Installed(
                result(layer).direct(),
                result(layer).packages(),
                !result(layer).locked() && layer.createdAt().plus(Layers.FRESH).isAfter(Instant.now())));
        return layers.family(tenant, wanted.family()).stream()
                .filter(layer -> result(layer).inertSnapshot() != null && nearness.apply(layer) > 0)
                .max(Comparator.comparing(nearness))
                .map(layer -> new SandboxRecord.Origin(
                        layer.id(), requireNonNull(result(layer).inertSnapshot()), false));
    }

    private Optional<Dependencies> dependencies(Target target, boolean withRecordedLockfile) {
        Recipe.Install install = recipes.recipe(target).install();
        if (install == null || !settings.layers()) {
            return Optional.empty();
        }
        Optional<byte[]> recorded =
                withRecordedLockfile ? recipes.recordedLockfile(target.project(), install) : Optional.empty();
        return dependencies(
                target,
                recorded.or(() -> trees.at(target.project(), target.version()).read(install.lockfile())));
    }

    private Optional<Dependencies> dependencies(Target target, Optional<byte[]> lockfile) {
        ProjectRef project = target.project();
        return LayerRules.of(
                trees.at(project, target.version()),
                recipes.settings(project, target.version()),
                recipes.template(project, target.version()),
                lockfile);
    }

    private static Layer.Result result(Layer layer) {
        return requireNonNull(layer.result());
    }
}
