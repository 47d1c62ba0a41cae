package dev.pawl.activities.spare;

import dev.pawl.activities.ActivitySettings;
import dev.pawl.activities.recipe.RecipeCache;
import dev.pawl.domain.build.Blueprint;
import dev.pawl.domain.build.Footprint;
import dev.pawl.domain.build.Recipe;
import dev.pawl.e2b.client.E2bClient;
import dev.pawl.e2b.client.E2bException;
import dev.pawl.store.build.Lockfiles;
import dev.pawl.store.sandbox.SandboxRecord;
import dev.pawl.store.sandbox.Sandboxes;
import dev.pawl.store.sandbox.Spare;
import dev.pawl.store.sandbox.Spares;
import dev.pawl.workflows.Target;
import jakarta.inject.Named;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Finds the spare that a new sandbox should be, and those that should be made next. */
@Named
public record SparePool(
        Spares spares,
        Sandboxes sandboxes,
        VersionBlueprints blueprints,
        Lockfiles lockfiles,
        RecipeCache recipes,
        E2bClient e2b,
        ActivitySettings settings) {
    private static final Logger LOG = LoggerFactory.getLogger(SparePool.class);

    /** Gives a new record the spare that has done most of its version's work, if there is any. */
    public void claimFor(Target target, SandboxRecord sandbox) {
        List<Spare> waiting = settings.spares() && sandbox.role() == SandboxRecord.Role.PREVIEW
                ? spares.ready(target.project().tenant())
                : List.of();
        if (waiting.isEmpty()) {
            return;
        }
        Footprint wanted = blueprints.of(target, true).footprint();
        List<Spare> fitting = waiting.stream()
                .filter(spare -> spare.fitFor(wanted) != Footprint.Fit.NONE)
                .sorted(Comparator.comparing((Spare spare) -> spare.fitFor(wanted))
                        .thenComparingInt(spare -> spare.footprint().size())
                        .reversed())
                .toList();
        try {
            String build = fitting.isEmpty()
                    ? ""
                    : e2b.templates().latestBuild(sandbox.template()).orElse("");
            for (Spare spare : fitting) {
                if (!spare.templateBuild().equals(build)) {
                    spares.retire(spare);
                } else if (spares.claim(spare.id(), sandbox)) {
                    return;
                }
            }
        } catch (E2bException e) {
            LOG.info("No spare was claimed, since E2B did not say which build its template has: {}", e.getMessage());
        }
    }

    /**
     * Each build leaves one spare that it could have used, so a pool grows with a burst. If the build had to do
     * without, it also leaves one for the next app that is only like it.
     */
    List<String> order(Target built) {
        Recipe.Install install = recipes.recipe(built).install();
        if (!settings.spares() || (install != null && !lockfiles.has(built.project(), install))) {
            return List.of();
        }
        String tenant = built.project().tenant();
        // A trial asks for what the next project will bring, and not for a lockfile that its own code could have
        // written.
        Blueprint own = blueprints.of(built, built.purpose() != Target.Purpose.TRIAL);
        Optional<Blueprint> used =
                sandboxes.get(built.sandbox()).map(SandboxRecord::spare).flatMap(spares::blueprint);
        boolean hadPackages = used.map(Blueprint::dependencies).isPresent();
        Map<String, Blueprint> wanted = new LinkedHashMap<>();
        Stream.of(Optional.of(own), hadPackages ? used : inCommonWithOthers(tenant, own), Optional.of(own.plain()))
                .flatMap(Optional::stream)
                .forEach(blueprint -> wanted.putIfAbsent(blueprint.footprint().key(), blueprint));
        List<String> ids = wanted.values().stream()
                .flatMap(blueprint -> spares
                        .order(
                                tenant,
                                blueprint,
                                blueprint.equals(own) || used.equals(Optional.of(blueprint)) ? Spares.PER_BLUEPRINT : 1)
                        .stream())
                .toList();
        spares.surplus(tenant).forEach(spares::retire);
        return ids;
    }

    private Optional<Blueprint> inCommonWithOthers(String tenant, Blueprint own) {
        Footprint ours = own.footprint();
        return spares.recent(tenant).stream()
                .filter(spare -> spare.footprint().packages() != null
                        && !spare.footprint().key().equals(ours.key()))
                .flatMap(spare -> spares.blueprint(spare.id()).stream())
                .flatMap(other -> Blueprints.inCommon(own, other).stream())
                .max(Comparator.comparingInt(common -> common.footprint().size()));
    }
}
