package dev.pawl.activities.sandbox;

import dev.pawl.activities.data.DataTrials;
import dev.pawl.activities.recipe.RecipeCache;
import dev.pawl.activities.spare.SpareHandover;
import dev.pawl.core.build.FileSet;
import dev.pawl.core.memory.NodeBudget;
import dev.pawl.core.sandbox.SandboxHandle;
import dev.pawl.core.sandbox.StagedFiles;
import dev.pawl.domain.build.Plan;
import dev.pawl.domain.build.Recipe;
import dev.pawl.domain.build.SandboxMarker;
import dev.pawl.domain.version.FileChange;
import dev.pawl.domain.version.FileEntry;
import dev.pawl.e2b.client.E2bException;
import dev.pawl.store.sandbox.SandboxRecord;
import dev.pawl.store.version.Blobs;
import dev.pawl.store.version.Tree;
import dev.pawl.store.version.Trees;
import dev.pawl.workflows.Needs;
import dev.pawl.workflows.Target;
import jakarta.inject.Named;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Carries out the file part of a {@link Plan}. */
@Named
public record FileWriter(
        Trees trees,
        Blobs blobs,
        NodeBudget budget,
        SandboxFleet fleet,
        RecipeCache recipes,
        DataTrials data,
        SpareHandover spares) {

    public Needs write(Target target, SandboxHandle handle) throws IOException {
        SandboxRecord sandbox = fleet.take(target);
        Plan.Launch launch = recipes.of(target.project(), target.version());
        SandboxMarker marker = handle.status(target.epoch(), launch.recipe().tools());

        List<FileChange> touched =
                trees.touched(target.projectId(), marker.oldest(), marker.newest(), target.version());
        DataTrials.Demands demands = data.beforeWrite(
                target,
                sandbox,
                handle,
                marker,
                touched.stream().filter(FileChange::differs).toList());
        SpareHandover.Legacy legacy = spares.takeOver(target, sandbox, marker);
        Plan plan = legacy.shorten(
                meeting(demands, target, Plan.between(marker, touched, running(target, marker), launch)));
        // A trial that finds its own files is a repeat, perhaps a stalled worker's, and must not stop the install.
        boolean restart = demands.restart() || (plan.start() && target.purpose() != Target.Purpose.TRIAL);
        if (restart || marker.oldest() != target.version() || !marker.isWhole()) {
            try (StagedFiles stage = new StagedFiles()) {
                touched.stream()
                        .filter(change -> demands.spared().contains(change.path())
                                || legacy.configuration().contains(change.path()))
                        .forEach(change -> stage.note(change.path(), change.after()));
                fill(stage, target, marker, plan, launch);
                Optional.ofNullable(legacy.install()).ifPresent(stage::markInstalled);
                handle.apply(target.epoch(), marker, target.version(), stage, plan.start(), plan.wipe());
            } catch (SandboxHandle.FilesMoved e) {
                throw new E2bException(E2bException.Kind.CONFLICT, "An earlier attempt wrote at the same time.");
            }
        }
        return new Needs(marker.oldest(), plan.changesFiles(), plan.install(), plan.start());
    }

    private Plan meeting(DataTrials.Demands demands, Target target, Plan plan) {
        Tree tree = trees.at(target.project(), target.version());
        SortedMap<String, FileEntry> writes = new TreeMap<>(plan.writes());
        writes.keySet().removeAll(demands.spared());
        demands.rewritten().forEach(path -> tree.entry(path).ifPresent(file -> writes.put(path, file)));
        List<String> deletes = Stream.concat(
                        plan.deletes().stream().filter(path -> !demands.spared().contains(path)),
                        demands.removed().stream())
                .toList();
        return new Plan(writes, deletes, plan.wipe(), plan.install(), plan.start() || demands.restart());
    }

    private Plan.@Nullable Launch running(Target target, SandboxMarker marker) {
        boolean keepsServer = marker.isWhole() && marker.oldest() > 0 && target.purpose() != Target.Purpose.RESTART;
        return keepsServer ? recipes.of(target.project(), marker.oldest()) : null;
    }

    public void fill(StagedFiles stage, Target target, SandboxMarker marker, Plan plan, Plan.Launch launch)
            throws IOException {
        plan.deletes().forEach(stage::delete);
        new FileSet(blobs, budget, target.project().tenant(), target.version(), plan.writes())
                .stream((path, file, content) -> stage.write(path, file, content.get()));

        Tree tree = trees.at(target.project(), target.version());
        if (plan.wipe() && marker.lockfile() != null) {
            put(stage, marker.lockfile(), tree.read(marker.lockfile()));
        }
        Recipe.Install install = launch.recipe().install();
        if (install != null && (plan.install() || marker.oldest() == 0)) {
            for (Recipe.Install part : install.parts()) {
                put(
                        stage,
                        part.lockfile(),
                        recipes.recordedLockfile(target.project(), part).or(() -> tree.read(part.lockfile())));
            }
        }
        if (plan.start()) {
            stage.launchWith(
                    launch.env(),
                    install == null ? "" : install.script(),
                    launch.recipe().serverScript());
        }
    }

    private static void put(StagedFiles stage, String path, Optional<byte[]> content) {
        content.ifPresentOrElse(bytes -> stage.write(path, bytes, false), () -> stage.delete(path));
    }
}
