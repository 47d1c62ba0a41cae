package dev.pawl.activities.spare;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.pawl.activities.ActivitySettings;
import dev.pawl.activities.attempt.AttemptRunner;
import dev.pawl.activities.attempt.AttemptRunner.Rules;
import dev.pawl.activities.check.Judge;
import dev.pawl.activities.preview.ServerRequests;
import dev.pawl.activities.recipe.DependencyRules;
import dev.pawl.activities.recipe.FilesInMemory;
import dev.pawl.activities.recipe.Recipes;
import dev.pawl.activities.sandbox.E2bOutage;
import dev.pawl.activities.sandbox.E2bSandboxes;
import dev.pawl.activities.sandbox.InstallRunner;
import dev.pawl.activities.sandbox.SandboxFleet;
import dev.pawl.activities.sandbox.SandboxLabels;
import dev.pawl.activities.site.SiteMap;
import dev.pawl.core.sandbox.CheckRequest;
import dev.pawl.core.sandbox.Observation;
import dev.pawl.core.sandbox.SandboxHandle;
import dev.pawl.core.sandbox.ServerState;
import dev.pawl.core.sandbox.SidecarClient;
import dev.pawl.core.sandbox.StagedFiles;
import dev.pawl.domain.Refusal;
import dev.pawl.domain.build.Blueprint;
import dev.pawl.domain.build.BuildFailure;
import dev.pawl.domain.build.Dependencies;
import dev.pawl.domain.build.ErrorCode;
import dev.pawl.domain.build.Recipe;
import dev.pawl.domain.build.SandboxMarker;
import dev.pawl.domain.build.Warning;
import dev.pawl.domain.project.Settings;
import dev.pawl.domain.version.SourceFiles;
import dev.pawl.e2b.client.E2bClient;
import dev.pawl.e2b.client.E2bException;
import dev.pawl.e2b.client.NewSandbox;
import dev.pawl.store.sandbox.SandboxRecord;
import dev.pawl.store.sandbox.Sandboxes;
import dev.pawl.store.sandbox.Spare;
import dev.pawl.store.sandbox.Spares;
import dev.pawl.workflows.Failures;
import dev.pawl.workflows.Target;
import dev.pawl.workflows.spare.SpareSteps;
import jakarta.inject.Named;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

@Named
record E2bSpareSteps(
        Spares spares,
        Sandboxes sandboxes,
        SparePool pool,
        E2bClient client,
        E2bSandboxes e2b,
        SandboxLabels labels,
        AttemptRunner attempts,
        InstallRunner installs,
        ActivitySettings settings)
        implements SpareSteps {
    private static final Rules PAUSE = Rules.of(ErrorCode.PAUSE_FAILED, ErrorCode.PAUSE_TIMEOUT);
    /** These say nothing against the blueprint, so the next build orders it again. */
    private static final Set<ErrorCode> PASSING =
            Set.of(ErrorCode.PLAN_LIMIT, ErrorCode.E2B_BUSY, ErrorCode.SANDBOX_LOST);
    /** Where sandboxes share a machine, builds get the processors first. */
    private static final String AT_LOW_PRIORITY =
            "renice -n 10 $$ >/dev/null\n{ echo 10 >/proc/self/autogroup; } 2>/dev/null\n";

    @Override
    public List<String> orderSpares(Target built) {
        try {
            return pool.order(built);
        } catch (BuildFailure | Refusal nothingWasInstalled) {
            return List.of();
        }
    }

    @Override
    public void createSpare(Target spare) {
        attempts.run(spare, Rules.USUAL.within(settings.requestLimit()), attempt -> {
            if (making(spare).access() != null) {
                return;
            }
            yieldToBuilds();
            String template = blueprint(spare).template();
            Optional<String> build = client.templates().latestBuild(template);
            if (build.isPresent() && client.templates().isBuilding(template, build.get())) {
                throw SandboxFleet.lost();
            }
            Map<String, String> metadata = labels.ofSpare(spare.sandbox());
            try {
                SandboxRecord.Access made = (attempt.isRetry()
                                ? e2b.find(metadata)
                                : Optional.<SandboxRecord.Access>empty())
                        .orElseGet(() -> e2b.create(NewSandbox.of(template, settings.lease())
                                .withMetadata(metadata)
                                .withAutoPause(true)));
                spares.created(spare.sandbox(), build.orElse(""), made);
            } catch (E2bException e) {
                throw e.kind() == E2bException.Kind.CONCURRENCY_LIMIT ? BuildFailure.of(ErrorCode.PLAN_LIMIT) : e;
            }
        });
    }

    @Override
    public void installInSpare(Target spare) {
        attempts.runInSandbox(spare, Rules.USUAL, (attempt, handle) -> {
            attempt.everyTick(this::yieldToBuilds);
            Blueprint blueprint = blueprint(spare);
            Recipe.Install install = install(spare, blueprint);
            // Nothing renews its lease, so the install gets all the time that it may take.
            e2b.renewAndSeeCap(access(spare), settings.installLimit().plus(settings.lease()));
            handle.setUp();
            write(spare, handle, blueprint, install);
            Dependencies asked = blueprint.dependencies();
            if (install != null && asked != null) {
                List<Warning> warnings = installs.run(spare, attempt, handle, install, _ -> {});
                byte[] lockfile = handle.readLockfile(install.lockfile()).orElseThrow(E2bSpareSteps::unusable);
                Dependencies installed =
                        DependencyRules.lockedBy(asked, lockfile).orElseThrow(E2bSpareSteps::unusable);
                spares.installed(
                        spare.sandbox(),
                        blueprint.footprint().installedAs(installed),
                        new Spare.Result(new String(lockfile, UTF_8), warnings));
            }
        });
    }

    /** A server that does not show its placeholder is stopped, and the spare still has the packages. */
    @Override
    public void warmSpare(Target spare) {
        attempts.runInSandbox(spare, Rules.USUAL, (attempt, handle) -> {
            attempt.everyTick(this::yieldToBuilds);
            if (handle.status(spare.epoch(), List.of()).newest() == 0) {
                return;
            }
            Blueprint blueprint = blueprint(spare);
            handle.sidecar().hold(spare.epoch());
            handle.startServer(spare.epoch(), spare.version());
            boolean renders = renders(spare, blueprint, handle.sidecar());
            handle.seal(spare.epoch(), renders && blueprint.server() != null);
        });
    }

    @Override
    public void pauseSpare(Target spare) {
        attempts.run(spare, PAUSE.within(settings.requestLimit()), _ -> {
            if (spares.get(spare.sandbox())
                    .filter(found -> found.state() == Spare.State.MAKING)
                    .isEmpty()) {
                return;
            }
            try {
                e2b.killDuplicates(labels.ofSpare(spare.sandbox()), access(spare));
                e2b.pause(access(spare));
            } catch (E2bException e) {
                throw e.kind() == E2bException.Kind.DENIED
                        ? BuildFailure.of(ErrorCode.PAUSE_FAILED)
                        : E2bOutage.orItself(e);
            }
            spares.move(spare.sandbox(), Spare.State.MAKING, Spare.State.READY);
        });
    }

    @Override
    public void abandonSpare(Target spare, ErrorCode cause) {
        String id = spare.sandbox();
        attempts.run(spare, Rules.USUAL, _ -> {
            spares.move(
                    id,
                    Spare.State.MAKING,
                    cause == ErrorCode.PAUSE_FAILED ? Spare.State.UNPAUSED : Spare.State.FAILED);
            spares.get(id)
                    .filter(found -> found.state() == Spare.State.FAILED || found.state() == Spare.State.UNPAUSED)
                    .ifPresent(failed -> {
                        Optional.ofNullable(failed.access()).ifPresent(e2b::kill);
                        e2b.killDuplicates(labels.ofSpare(id), null);
                        if (PASSING.contains(cause)) {
                            spares.retire(failed);
                        }
                    });
        });
    }

    private static void write(Target spare, SandboxHandle handle, Blueprint blueprint, Recipe.@Nullable Install install)
            throws IOException {
        SandboxMarker marker = handle.status(spare.epoch(), List.of());
        if (marker.oldest() == 0) {
            try (StagedFiles stage = new StagedFiles()) {
                Blueprints.files(blueprint).forEach((path, text) -> stage.write(path, text.getBytes(UTF_8), false));
                stage.markPlaceholder(Blueprints.placeholder(blueprint).keySet());
                stage.launchWith(
                        Map.of(),
                        install == null ? "" : install.script(),
                        Recipes.detect(served(blueprint), Settings.DEFAULTS).serverScript());
                handle.apply(spare.epoch(), marker, spare.version(), stage, true, false);
            }
        }
    }

    /** Its key is the spare's id, which is how a build knows that the sandbox still has just these packages. */
    private static Recipe.@Nullable Install install(Target spare, Blueprint blueprint) {
        Recipe.Install install = Recipes.withNoServer(new FilesInMemory(Blueprints.files(blueprint)), Settings.DEFAULTS)
                .install();
        return install == null
                ? null
                : new Recipe.Install(
                        AT_LOW_PRIORITY + install.script(), spare.sandbox(), install.lockfile(), install.lineage());
    }

    private boolean renders(Target spare, Blueprint blueprint, SidecarClient sidecar) {
        Recipe recipe = Recipes.detect(served(blueprint), Settings.DEFAULTS);
        ServerState server = sidecar.awaitServer(
                ServerRequests.of(recipe, new SiteMap(served(blueprint), recipe), false, settings.startLimit()));
        if (server.status() != ServerState.Status.LISTENING) {
            return false;
        }
        Observation seen = sidecar.check(new CheckRequest(
                spare.epoch(),
                List.of(),
                List.of(),
                List.of(),
                0,
                null,
                null,
                settings.checkLimit().toMillis()));
        return Judge.whyNotServing(seen).isEmpty() && seen.pages().getFirst().ending() == Observation.Ending.RENDERED;
    }

    private static SourceFiles served(Blueprint blueprint) {
        return new FilesInMemory(
                blueprint.server() == null ? Blueprints.placeholder(blueprint) : Blueprints.files(blueprint));
    }

    private void yieldToBuilds() {
        if (sandboxes.anyWaits()) {
            throw Failures.of(ErrorCode.PLAN_LIMIT, false, null);
        }
    }

    private Spare making(Target spare) {
        return spares.get(spare.sandbox())
                .filter(found -> found.state() == Spare.State.MAKING)
                .orElseThrow(SandboxFleet::lost);
    }

    private SandboxRecord.Access access(Target spare) {
        return Optional.ofNullable(making(spare).access()).orElseThrow(SandboxFleet::lost);
    }

    private Blueprint blueprint(Target spare) {
        return spares.blueprint(spare.sandbox()).orElseThrow(SandboxFleet::lost);
    }

    private static BuildFailure unusable() {
        return BuildFailure.of(ErrorCode.FILE_READ_FAILED, "The install left no lockfile that a spare can use.");
    }
}
