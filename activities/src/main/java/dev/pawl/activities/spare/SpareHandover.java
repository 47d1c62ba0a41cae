package dev.pawl.activities.spare;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.google.common.collect.Maps;
import dev.pawl.activities.attempt.StepReporter;
import dev.pawl.activities.recipe.DependencyRules;
import dev.pawl.activities.recipe.Manifest;
import dev.pawl.activities.recipe.RecipeCache;
import dev.pawl.domain.build.Blueprint;
import dev.pawl.domain.build.Dependencies;
import dev.pawl.domain.build.Footprint;
import dev.pawl.domain.build.Plan;
import dev.pawl.domain.build.Recipe;
import dev.pawl.domain.build.RestartRules;
import dev.pawl.domain.build.SandboxMarker;
import dev.pawl.domain.data.DataSave;
import dev.pawl.domain.project.Project;
import dev.pawl.domain.project.Settings;
import dev.pawl.store.build.Lockfiles;
import dev.pawl.store.data.DataOwner;
import dev.pawl.store.data.DataSaves;
import dev.pawl.store.project.Projects;
import dev.pawl.store.sandbox.SandboxRecord;
import dev.pawl.store.sandbox.Spare;
import dev.pawl.store.sandbox.Spares;
import dev.pawl.store.version.Tree;
import dev.pawl.store.version.Trees;
import dev.pawl.workflows.Target;
import jakarta.inject.Named;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Says what a version's first write can leave as the spare has it. */
@Named
public record SpareHandover(
        Spares spares,
        VersionBlueprints blueprints,
        Projects projects,
        Trees trees,
        Lockfiles lockfiles,
        DataSaves saves,
        RecipeCache recipes,
        StepReporter steps) {
    /**
     * @param install the version's, if it need not run
     * @param configuration the files that the server has read, if it can go on running. Writing them would restart it.
     */
    public record Legacy(Recipe.@Nullable Install install, Set<String> configuration, boolean keepsServer) {
        static final Legacy NONE = new Legacy(null, Set.of(), false);

        public Plan shorten(Plan plan) {
            return new Plan(
                    Maps.filterKeys(plan.writes(), path -> !configuration.contains(path)),
                    plan.deletes(),
                    plan.wipe(),
                    plan.install() && install == null,
                    plan.start() && !keepsServer);
        }
    }

    /** If the spare has the version's packages, its lockfile becomes the version's. */
    public Legacy takeOver(Target target, SandboxRecord sandbox, SandboxMarker marker) {
        String id = sandbox.spare();
        Recipe.Install install = recipes.recipe(target).install();
        if (id == null || install == null || !id.equals(marker.installed())) {
            return Legacy.NONE;
        }
        Blueprint wanted = blueprints.of(target, true);
        Footprint.Fit fit =
                spares.get(id).map(spare -> spare.fitFor(wanted.footprint())).orElse(Footprint.Fit.NONE);
        Spare.Result result = spares.result(id).orElse(null);
        if (result == null || fit == Footprint.Fit.NONE) {
            return Legacy.NONE;
        }
        Tree tree = trees.at(target.project(), target.version());
        byte[] produced = result.lockfile().getBytes(UTF_8);
        Dependencies dependencies = requireNonNull(wanted.dependencies());
        if (fit == Footprint.Fit.SOME_PACKAGES) {
            if (!dependencies.isLocked()) {
                // The install starts from it, and resolves only the packages that are new.
                lockfiles.record(
                        target.project(),
                        target.version(),
                        new Recipe.Install("", id, install.lockfile(), install.lineage()),
                        produced);
            }
            return Legacy.NONE;
        }
        // The version's own lockfile has its name in it, so that one stays if it says the same.
        byte[] lockfile = tree.read(install.lockfile())
                .filter(own -> DependencyRules.lockedBy(dependencies, own)
                        .equals(DependencyRules.lockedBy(dependencies, produced)))
                .orElse(produced);
        lockfiles.record(target.project(), target.version(), install, lockfile);
        steps.warn(target, result.warnings());
        if (DependencyRules.hasOwnScripts(tree)) {
            return Legacy.NONE;
        }
        Set<String> configuration = Blueprints.configuration(wanted).keySet();
        boolean keepsServer = fit == Footprint.Fit.SERVER
                && marker.serverRuns()
                && marker.isWhole()
                && startsAsTheSpareDid(target, tree, configuration)
                && needsNoData(target, sandbox);
        return new Legacy(install, keepsServer ? configuration : Set.of(), keepsServer);
    }

    private boolean startsAsTheSpareDid(Target target, Tree tree, Set<String> configuration) {
        Settings settings = recipes.settings(target.project(), target.version());
        return settings.env().isEmpty()
                && settings.servicesOf(true).isEmpty()
                // The start script takes a byte order mark off.
                && !tree.text(Manifest.FILE).orElse("").startsWith("\uFEFF")
                && tree.paths().stream()
                        .filter(RestartRules::needsRestart)
                        .allMatch(path -> path.equals(Manifest.FILE) || configuration.contains(path));
    }

    /** Data is put in place while the server is stopped. */
    private boolean needsNoData(Target target, SandboxRecord sandbox) {
        DataOwner owner = DataOwner.of(sandbox);
        DataSave save = saves.latest(owner);
        return save.fileCount() == 0
                && save.isComplete()
                && saves.rewindAskedFor(owner).isEmpty()
                && projects.byId(target.projectId()).map(Project::sandbox).isEmpty();
    }
}
