package dev.pawl.activities.layer;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.pawl.activities.ActivitySettings;
import dev.pawl.activities.attempt.Attempt;
import dev.pawl.activities.attempt.AttemptRunner;
import dev.pawl.activities.attempt.AttemptRunner.Rules;
import dev.pawl.activities.recipe.LayerRules;
import dev.pawl.activities.sandbox.E2bOutage;
import dev.pawl.activities.sandbox.E2bSandboxes;
import dev.pawl.activities.sandbox.InstallRunner;
import dev.pawl.activities.sandbox.SandboxFleet;
import dev.pawl.activities.sandbox.SandboxLabels;
import dev.pawl.core.sandbox.SandboxHandle;
import dev.pawl.core.sandbox.StagedFiles;
import dev.pawl.domain.Refusal;
import dev.pawl.domain.build.BuildFailure;
import dev.pawl.domain.build.Dependencies;
import dev.pawl.domain.build.ErrorCode;
import dev.pawl.domain.build.Recipe;
import dev.pawl.domain.build.SandboxMarker;
import dev.pawl.domain.build.Warning;
import dev.pawl.e2b.client.E2bClient;
import dev.pawl.e2b.client.E2bException;
import dev.pawl.e2b.client.NewSandbox;
import dev.pawl.store.sandbox.Layer;
import dev.pawl.store.sandbox.Layers;
import dev.pawl.store.sandbox.SandboxRecord;
import dev.pawl.store.sandbox.Sandboxes;
import dev.pawl.workflows.Target;
import dev.pawl.workflows.layer.LayerSteps;
import io.temporal.failure.ApplicationFailure;
import jakarta.inject.Named;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;

@Named
record E2bLayerSteps(
        Layers layers,
        Sandboxes sandboxes,
        E2bClient snapshots,
        E2bSandboxes e2b,
        SandboxLabels labels,
        AttemptRunner attempts,
        InstallRunner installs,
        LayerChoice choice,
        ActivitySettings settings)
        implements LayerSteps {

    private static final long EPOCH = 1;

    @Override
    public String requestLayer(Target installed) {
        try {
            return choice.request(installed).orElse("");
        } catch (BuildFailure | Refusal nothingWasInstalled) {
            return "";
        }
    }

    @Override
    public void createLayerSandbox(Target layer) {
        attempts.run(layer, Rules.USUAL.within(settings.requestLimit()), attempt -> {
            if (layers.get(layer.sandbox())
                    .filter(found -> found.state() == Layer.State.MAKING)
                    .isEmpty()) {
                throw SandboxFleet.lost();
            }
            yieldToBuilds();
            Optional<SandboxRecord.Access> earlier =
                    attempt.isRetry() ? e2b.find(labels.ofLayer(layer.sandbox())) : Optional.empty();
            NewSandbox clean = NewSandbox.of(layers.source(layer.sandbox()).template(), settings.lease())
                    .withMetadata(labels.ofLayer(layer.sandbox()));
            try {
                layers.setSandbox(layer.sandbox(), earlier.orElseGet(() -> e2b.create(clean)));
            } catch (E2bException e) {
                throw e.status() == 429 ? BuildFailure.of(ErrorCode.PLAN_LIMIT) : E2bOutage.orItself(e);
            }
        });
    }

    @Override
    public String snapshotInertLayer(Target layer) {
        return attempts.getInSandbox(layer, Rules.USUAL, (attempt, handle) -> {
            Dependencies dependencies = layers.source(layer.sandbox());
            if (!LayerRules.canBeInert(dependencies)) {
                return "";
            }
            install(layer, attempt, handle, dependencies, true);
            return snapshot(layer, handle, "inert");
        });
    }

    @Override
    public void snapshotLayer(Target layer, String inertSnapshot) {
        attempts.runInSandbox(layer, Rules.USUAL, (attempt, handle) -> {
            Dependencies dependencies = layers.source(layer.sandbox());
            // Read before any package's script has run, which one may have once the second install is in place.
            Optional<byte[]> untouched =
                    inertSnapshot.isEmpty() || handle.status(EPOCH, List.of()).newest() > 1
                            ? Optional.empty()
                            : handle.readLockfile(dependencies.lockfile());
            List<Warning> warnings = install(layer, attempt, handle, dependencies, false);
            byte[] lockfile = untouched
                    .or(() -> handle.readLockfile(dependencies.lockfile()))
                    .orElseThrow(E2bLayerSteps::unusable);
            Dependencies installed = LayerRules.lockedBy(dependencies, lockfile).orElseThrow(E2bLayerSteps::unusable);
            // A lockfile that a package's script could have written may not stand for anybody else's.
            boolean vouchedFor = untouched.isPresent() || !dependencies.isLocked() || installed.equals(dependencies);
            layers.ready(
                    layer.sandbox(),
                    vouchedFor ? installed.key() : layer.sandbox(),
                    new Layer.Result(
                            snapshot(layer, handle, "whole"),
                            inertSnapshot.isEmpty() ? null : inertSnapshot,
                            new String(lockfile, UTF_8),
                            dependencies.isLocked(),
                            installed.direct(),
                            installed.packages(),
                            warnings));
        });
    }

    @Override
    public void releaseLayerSandbox(Target layer) {
        attempts.run(layer, Rules.USUAL, attempt -> {
            access(layer).ifPresent(e2b::kill);
            e2b.killDuplicates(labels.ofLayer(layer.sandbox()), null);
            layers.setSandbox(layer.sandbox(), null);
        });
    }

    @Override
    public void abandonLayer(Target layer) {
        attempts.run(layer, Rules.USUAL, attempt -> layers.fail(layer.sandbox()));
    }

    private List<Warning> install(
            Target layer, Attempt attempt, SandboxHandle handle, Dependencies dependencies, boolean inert)
            throws IOException {

        Recipe.Install install = LayerRules.install(dependencies, inert);
        // The two installs are two versions, so that a retry of the second joins it instead of starting it again.
        int version = inert ? 1 : 2;
        // A layer has no lease to keep up, so each install gets all the time that it may take.
        e2b.renewAndSeeCap(
                access(layer).orElseThrow(SandboxFleet::lost),
                settings.installLimit().plus(settings.lease()));
        SandboxMarker marker = handle.status(EPOCH, List.of());
        if (marker.oldest() < version) {
            try (StagedFiles stage = new StagedFiles()) {
                if (marker.oldest() == 0) {
                    dependencies.files().forEach((path, text) -> stage.write(path, text.getBytes(UTF_8), false));
                }
                stage.launchWith(Map.of(), install.script(), "");
                handle.apply(EPOCH, marker, version, stage, true, false);
            }
        }

        Runnable stopYielding = attempt.everyTick(this::yieldToBuilds);
        try {
            return installs.run(
                    new Target(layer.project(), version, layer.sandbox(), EPOCH, layer.purpose(), 0),
                    attempt,
                    handle,
                    install,
                    _ -> {});
        } finally {
            stopYielding.run();
        }
    }

    private String snapshot(Target layer, SandboxHandle handle, String kind) {
        handle.seal();
        return snapshots
                .createSnapshot(
                        access(layer).orElseThrow(SandboxFleet::lost).sandboxId(),
                        labels.snapshotName(layer.sandbox(), kind))
                .id();
    }

    private void yieldToBuilds() {
        if (sandboxes.anyWaits()) {
            throw ApplicationFailure.newNonRetryableFailure(
                    ErrorCode.PLAN_LIMIT.summary(), ErrorCode.PLAN_LIMIT.name());
        }
    }

    private Optional<SandboxRecord.Access> access(Target layer) {
        return layers.get(layer.sandbox()).map(Layer::access);
    }

    private static BuildFailure unusable() {
        return BuildFailure.of(ErrorCode.FILE_READ_FAILED, "The install left no lockfile that a layer can use.");
    }
}
