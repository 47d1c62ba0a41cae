package dev.pawl.activities;

import static java.util.Objects.requireNonNull;

import dev.pawl.activities.sandbox.Box;
import dev.pawl.activities.sandbox.Stage;
import dev.pawl.domain.FileChange;
import dev.pawl.domain.Marker;
import dev.pawl.domain.Plan;
import dev.pawl.domain.Recipe;
import dev.pawl.e2b.client.E2bException;
import dev.pawl.store.Store;
import dev.pawl.store.Tree;
import dev.pawl.workflows.Needs;
import dev.pawl.workflows.Target;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Carries out the file part of a {@link Plan}. */
final class FileWriter {
    private final Store store;
    private final Fleet fleet;
    private final Launches launches;

    FileWriter(Store store, Fleet fleet, Launches launches) {
        this.store = store;
        this.fleet = fleet;
        this.launches = launches;
    }

    Needs write(Target target, Box box) throws IOException {
        fleet.take(target);
        Plan.Launch launch = launches.of(target.project(), target.version());
        Marker marker = box.status(target.epoch(), launch.recipe().tools());
        if (marker.newest() > 0) {
            // A new sandbox has no visitors, and its sidecar is still starting.
            box.sidecar().hold(target.epoch());
        }

        List<FileChange> touched =
                store.trees().touched(target.project().id(), marker.oldest(), marker.newest(), target.version());
        Plan plan = Plan.between(marker, touched, running(target, marker), launch);
        // A trial that finds its own files is a repeat, perhaps a stalled worker's, and must not stop the install.
        boolean restart = plan.start() && target.purpose() != Target.Purpose.TRIAL;
        if (restart || marker.oldest() != target.version() || !marker.isWhole()) {
            try (Stage stage = new Stage()) {
                fill(stage, target, marker, plan, launch);
                box.apply(target.epoch(), marker, target.version(), stage, plan.start(), plan.wipe());
            } catch (Box.FilesMoved e) {
                throw new E2bException(E2bException.Kind.CONFLICT, "An earlier attempt wrote at the same time.");
            }
        }
        return new Needs(marker.oldest(), plan.changesFiles(), plan.install(), plan.start());
    }

    private Plan.@Nullable Launch running(Target target, Marker marker) {
        boolean keepsServer = marker.isWhole() && marker.oldest() > 0 && target.purpose() != Target.Purpose.RESTART;
        return keepsServer ? launches.of(target.project(), marker.oldest()) : null;
    }

    void fill(Stage stage, Target target, Marker marker, Plan plan, Plan.Launch launch) {
        plan.deletes().forEach(stage::delete);
        store.blobs()
                .readEach(
                        target.project().tenant(),
                        plan.writes(),
                        (path, content) -> stage.write(
                                path,
                                content,
                                requireNonNull(plan.writes().get(path)).executable()));

        Tree tree = store.trees().at(target.project(), target.version());
        if (plan.wipe() && marker.lockfile() != null) {
            put(stage, marker.lockfile(), tree.read(marker.lockfile()));
        }
        Recipe.Install install = launch.recipe().install();
        if (install != null && (plan.install() || marker.oldest() == 0)) {
            put(
                    stage,
                    install.lockfile(),
                    launches.recordedLockfile(target.project(), install).or(() -> tree.read(install.lockfile())));
        }
        if (plan.start()) {
            stage.launchWith(
                    launch.env(),
                    install == null ? "" : install.script(),
                    "export PORT=" + launch.recipe().port() + "\n"
                            + launch.recipe().startScript());
        }
    }

    private static void put(Stage stage, String path, Optional<byte[]> content) {
        content.ifPresentOrElse(bytes -> stage.write(path, bytes, false), () -> stage.delete(path));
    }
}
