package dev.pawl.activities;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.pawl.activities.recipe.Layerable;
import dev.pawl.activities.sandbox.Box;
import dev.pawl.activities.sandbox.LogBuffer;
import dev.pawl.activities.sandbox.Stage;
import dev.pawl.domain.BuildError;
import dev.pawl.domain.BuildFailure;
import dev.pawl.domain.Dependencies;
import dev.pawl.domain.ErrorCode;
import dev.pawl.domain.Marker;
import dev.pawl.domain.Recipe;
import dev.pawl.domain.Refusal;
import dev.pawl.domain.Warning;
import dev.pawl.e2b.client.E2bClient;
import dev.pawl.e2b.client.E2bException;
import dev.pawl.e2b.client.NewSandbox;
import dev.pawl.e2b.client.Output;
import dev.pawl.e2b.client.RunningCommand;
import dev.pawl.e2b.client.SandboxInfo;
import dev.pawl.store.Layer;
import dev.pawl.store.SandboxRecord;
import dev.pawl.store.Store;
import dev.pawl.workflows.LayerSteps;
import dev.pawl.workflows.Target;
import io.temporal.failure.ApplicationFailure;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

final class E2bLayerSteps implements LayerSteps {

    private static final Attempts.Rules RULES = Attempts.Rules.of(ErrorCode.E2B_UNAVAILABLE, ErrorCode.COMMAND_TIMEOUT);
    private static final long EPOCH = 1;

    private final Store store;
    private final E2bClient e2b;
    private final Fleet fleet;
    private final Attempts attempts;
    private final LayerChoice choice;
    private final ActivitySettings settings;

    E2bLayerSteps(
            Store store, E2bClient e2b, Fleet fleet, Attempts attempts, LayerChoice choice, ActivitySettings settings) {
        this.store = store;
        this.e2b = e2b;
        this.fleet = fleet;
        this.attempts = attempts;
        this.choice = choice;
        this.settings = settings;
    }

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
        attempts.run(layer, RULES.within(settings.requestLimit()), attempt -> {
            if (store.layers()
                    .get(layer.sandbox())
                    .filter(found -> found.state() == Layer.State.MAKING)
                    .isEmpty()) {
                throw Fleet.lost();
            }
            yieldToBuilds();
            NewSandbox clean = NewSandbox.of(
                            store.layers().source(layer.sandbox()).template(),
                            settings.installLimit().plus(settings.lease()))
                    .withMetadata(labels(layer));
            try {
                store.layers()
                        .setSandbox(
                                layer.sandbox(), Fleet.access(e2b.create(clean).ref()));
            } catch (E2bException e) {
                throw e.status() == 429 ? new BuildFailure(BuildError.of(ErrorCode.PLAN_LIMIT)) : e;
            }
        });
    }

    @Override
    public String snapshotInertLayer(Target layer) {
        return attempts.getInSandbox(layer, RULES, (attempt, box) -> {
            Dependencies dependencies = store.layers().source(layer.sandbox());
            if (!Layerable.canBeInert(dependencies)) {
                return "";
            }
            install(attempt, box, dependencies, true);
            return snapshot(layer, box, "inert");
        });
    }

    @Override
    public void snapshotLayer(Target layer, String inertSnapshot) {
        attempts.runInSandbox(layer, RULES, (attempt, box) -> {
            Dependencies dependencies = store.layers().source(layer.sandbox());
            // Read before any package's script has run, which in a retry one may have.
            Optional<byte[]> untouched = inertSnapshot.isEmpty() || attempt.isRetry()
                    ? Optional.empty()
                    : box.readProjectFile(dependencies.lockfile());
            List<Warning> warnings = install(attempt, box, dependencies, false);
            byte[] lockfile = untouched
                    .or(() -> box.readProjectFile(dependencies.lockfile()))
                    .orElseThrow(E2bLayerSteps::unusable);
            Dependencies installed = Layerable.lockedBy(dependencies, lockfile).orElseThrow(E2bLayerSteps::unusable);
            // A lockfile that a package's script could have written may not stand for anybody else's.
            boolean vouchedFor = untouched.isPresent() || !dependencies.isLocked() || installed.equals(dependencies);
            store.layers()
                    .ready(
                            layer.sandbox(),
                            vouchedFor ? installed.key() : layer.sandbox(),
                            new Layer.Result(
                                    snapshot(layer, box, "whole"),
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
        attempts.run(layer, RULES, attempt -> {
            Stream.concat(
                            access(layer).map(SandboxRecord.Access::sandboxId).stream(),
                            e2b.list(labels(layer)).stream().map(SandboxInfo::id))
                    .distinct()
                    .forEach(e2b::kill);
            store.layers().setSandbox(layer.sandbox(), null);
        });
    }

    @Override
    public void abandonLayer(Target layer) {
        attempts.run(layer, RULES, attempt -> store.layers().fail(layer.sandbox()));
    }

    private List<Warning> install(Attempt attempt, Box box, Dependencies dependencies, boolean inert)
            throws IOException {

        Recipe.Install install = Layerable.install(dependencies, inert);
        // The two installs are two versions, so that a retry of the second joins it instead of starting it again.
        int version = inert ? 1 : 2;
        Marker marker = box.status(EPOCH, List.of());
        if (marker.oldest() < version) {
            try (Stage stage = new Stage()) {
                if (marker.oldest() == 0) {
                    dependencies.files().forEach((path, text) -> stage.write(path, text.getBytes(UTF_8), false));
                }
                stage.launchWith(Map.of(), install.script(), "");
                box.apply(EPOCH, marker, version, stage, true, false);
            }
        }
        LogBuffer log = new LogBuffer(0, Long.MAX_VALUE);
        StringBuilder stderr = new StringBuilder();
        Runnable stopYielding = attempt.everyTick(this::yieldToBuilds);
        try (RunningCommand command = box.install(EPOCH, version, install)) {
            attempt.whenOver(command::close);
            int exitCode = command.await(settings.installLimit(), output -> {
                        if (output.channel() == Output.Channel.STDOUT) {
                            log.add(output.bytes());
                        } else {
                            stderr.append(output.text());
                        }
                    })
                    .orElseThrow(() -> new BuildFailure(BuildError.of(ErrorCode.INSTALL_TIMEOUT)));
            return Installs.outcome(exitCode, stderr.toString().strip(), log.tail());
        } finally {
            stopYielding.run();
        }
    }

    private String snapshot(Target layer, Box box, String kind) {
        box.seal();
        return e2b.createSnapshot(
                        access(layer).orElseThrow(Fleet::lost).sandboxId(),
                        LayerNames.snapshot(store, layer.sandbox(), kind))
                .id();
    }

    private void yieldToBuilds() {
        if (store.sandboxes().anyWaits()) {
            throw ApplicationFailure.newNonRetryableFailure(
                    ErrorCode.PLAN_LIMIT.summary(), ErrorCode.PLAN_LIMIT.name());
        }
    }

    private Optional<SandboxRecord.Access> access(Target layer) {
        return store.layers().get(layer.sandbox()).map(Layer::access);
    }

    private Map<String, String> labels(Target layer) {
        return LayerNames.labels(store, layer.sandbox());
    }

    private static BuildFailure unusable() {
        return new BuildFailure(
                BuildError.of(ErrorCode.FILE_READ_FAILED, "The install left no lockfile that a layer can use."));
    }
}
