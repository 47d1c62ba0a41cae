package dev.pawl.activities.preview;

import static java.util.Objects.requireNonNull;

import dev.pawl.activities.ActivitySettings;
import dev.pawl.activities.attempt.Attempt;
import dev.pawl.activities.attempt.StepReporter;
import dev.pawl.activities.check.CheckResult;
import dev.pawl.activities.check.Judge;
import dev.pawl.activities.diagnosis.LogText;
import dev.pawl.activities.diagnosis.ServerLog;
import dev.pawl.activities.recipe.RecipeCache;
import dev.pawl.activities.sandbox.SandboxFleet;
import dev.pawl.activities.sandbox.SandboxLogs;
import dev.pawl.activities.sandbox.ServiceKeeper;
import dev.pawl.core.sandbox.Observation;
import dev.pawl.core.sandbox.SandboxHandle;
import dev.pawl.core.sandbox.ServerState;
import dev.pawl.core.sandbox.SidecarClient;
import dev.pawl.domain.build.BuildError;
import dev.pawl.domain.build.BuildFailure;
import dev.pawl.domain.build.ErrorCode;
import dev.pawl.domain.build.Recipe;
import dev.pawl.domain.build.SandboxMarker;
import dev.pawl.domain.build.Step;
import dev.pawl.domain.build.Warning;
import dev.pawl.domain.version.FileChange;
import dev.pawl.store.project.Projects;
import dev.pawl.store.version.Trees;
import dev.pawl.workflows.Needs;
import dev.pawl.workflows.Target;
import jakarta.inject.Named;
import java.util.List;
import java.util.function.UnaryOperator;

/** Starts a version's server and services, and checks them, while visitors are held. */
@Named
record ServerTrial(
        Projects projects,
        Trees trees,
        RecipeCache recipes,
        StepReporter steps,
        ServiceKeeper services,
        Screenshots screenshots,
        SandboxLogs logs,
        ActivitySettings settings) {
    void start(Target target, Attempt attempt, SandboxHandle handle) {
        steps.begin(target, Step.Name.START);
        rejoinTrial(target, attempt, handle);
        handle.sidecar().hold(target.epoch());
        handle.startServer(target.epoch(), target.version());
        awaitServer(target, handle.sidecar());
        steps.done(target, Step.Name.START);
    }

    void preview(Target target, Needs needs, Attempt attempt, SandboxHandle handle) {
        steps.begin(target, Step.Name.PREVIEW);
        rejoinTrial(target, attempt, handle);
        SidecarClient sidecar = handle.sidecar();
        awaitServer(target, sidecar);
        services.inPreview(target, handle, needs.from(), needs.start());
        List<String> changed = needs.start()
                ? List.of()
                : trees.diff(target.projectId(), needs.from(), target.version()).stream()
                        .map(FileChange::path)
                        .toList();
        Observation seen = sidecar.check(
                target.epoch(),
                recipes.settings(target.project(), target.version()).checkPaths(),
                changed,
                settings.checkLimit());
        CheckResult verdict = Judge.judge(seen, trees.at(target.project(), target.version())::beneath);
        record(target, sidecar, verdict);
        if (verdict.error() != null) {
            throw failure(target, verdict.error());
        }
        sidecar.confirmReachable();
    }

    void confirm(Target target, Attempt attempt, SandboxHandle handle) {
        rejoinTrial(target, attempt, handle);
        SidecarClient sidecar = handle.sidecar();
        awaitServer(target, sidecar);
        services.inPreview(target, handle, target.version(), false);
        sidecar.confirmReachable();
    }

    /** The last attempt may have failed because the sidecar died, and a new one knows nothing of this trial. */
    private void rejoinTrial(Target target, Attempt attempt, SandboxHandle handle) {
        if (attempt.isRetry()) {
            SandboxMarker marker = handle.status(target.epoch(), List.of());
            if (!marker.isWhole() || marker.oldest() != target.version()) {
                throw SandboxFleet.lost();
            }
            handle.sidecar().hold(target.epoch());
        }
    }

    private void awaitServer(Target target, SidecarClient sidecar) {
        Recipe recipe = recipes.recipe(target);
        ServerState server = sidecar.awaitServer(recipe.port(), recipe.portIsFixed(), settings.startLimit());
        switch (server.status()) {
            case LISTENING -> {}
            case EXITED -> throw failure(target, ServerLog.exited(requireNonNull(server.exitCode()), server.log()));
            case TIMED_OUT -> {
                String port = recipe.portIsFixed() ? "port " + recipe.port() : "any HTTP port";
                String message = "The server did not open " + port + " within "
                        + settings.startLimit().toSeconds() + " seconds.";
                throw failure(
                        target, BuildError.of(ErrorCode.START_TIMEOUT, message).withLog(LogText.ending(server.log())));
            }
        }
    }

    private void record(Target target, SidecarClient sidecar, CheckResult verdict) {
        if (target.purpose() != Target.Purpose.TRIAL) {
            return;
        }
        UnaryOperator<String> mask = recipes.mask(target);
        steps.warn(
                target,
                verdict.warnings().stream()
                        .map(warning -> new Warning(warning.code(), mask.apply(warning.message())))
                        .toList());
        if (verdict.error() != null && isInNewSandbox(target)) {
            screenshots.keep(target, sidecar);
        } else {
            screenshots.keepInBackground(target, sidecar);
        }
    }

    private BuildFailure failure(Target target, BuildError error) {
        if (error.logTail() != null && isInNewSandbox(target)) {
            logs.lastWords(target, error.logTail());
        }
        return new BuildFailure(error);
    }

    /** Such a sandbox is released as soon as its version fails. */
    boolean isInNewSandbox(Target target) {
        return projects.byId(target.projectId())
                .filter(project -> target.sandbox().equals(project.sandbox()))
                .isEmpty();
    }
}
