package dev.pawl.activities.preview;

import dev.pawl.activities.ActivitySettings;
import dev.pawl.activities.attempt.Attempt;
import dev.pawl.activities.attempt.StepReporter;
import dev.pawl.activities.check.Judge;
import dev.pawl.activities.data.DataRestorer;
import dev.pawl.activities.diagnosis.LogText;
import dev.pawl.activities.diagnosis.ServerLog;
import dev.pawl.activities.recipe.RecipeCache;
import dev.pawl.activities.sandbox.Crashes;
import dev.pawl.activities.sandbox.SandboxFleet;
import dev.pawl.activities.sandbox.SandboxLogs;
import dev.pawl.activities.sandbox.ServiceKeeper;
import dev.pawl.activities.site.SiteMap;
import dev.pawl.core.sandbox.CheckRequest;
import dev.pawl.core.sandbox.Observation;
import dev.pawl.core.sandbox.SandboxHandle;
import dev.pawl.core.sandbox.ServerRequest;
import dev.pawl.core.sandbox.ServerState;
import dev.pawl.core.sandbox.SidecarClient;
import dev.pawl.domain.build.BuildError;
import dev.pawl.domain.build.BuildFailure;
import dev.pawl.domain.build.ErrorCode;
import dev.pawl.domain.build.Recipe;
import dev.pawl.domain.build.SandboxMarker;
import dev.pawl.domain.build.Step;
import dev.pawl.store.project.Projects;
import dev.pawl.workflows.Needs;
import dev.pawl.workflows.Target;
import jakarta.inject.Named;
import java.time.Duration;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Starts a version's server and services, and checks them, while visitors are held. */
@Named
record ServerTrial(
        Projects projects,
        RecipeCache recipes,
        VersionChecks checks,
        Crashes crashes,
        DataRestorer data,
        StepReporter steps,
        ServiceKeeper services,
        Screenshots screenshots,
        SandboxLogs logs,
        ActivitySettings settings) {
    void start(Target target, Attempt attempt, SandboxHandle handle) {
        steps.begin(target, Step.Name.START);
        rejoinTrial(target, attempt, handle);
        handle.sidecar().hold(target.epoch());
        data.restore(target, handle);
        handle.startServer(target.epoch(), target.version());
        awaitServer(target, checks.site(target), handle.sidecar());
        steps.done(target, Step.Name.START);
    }

    void preview(Target target, Needs needs, Attempt attempt, SandboxHandle handle) {
        steps.begin(target, Step.Name.PREVIEW);
        rejoinTrial(target, attempt, handle);
        SidecarClient sidecar = handle.sidecar();
        SiteMap site = checks.site(target);
        if (services.areInPreview(target, needs.from())) {
            awaitServer(target, site, sidecar);
            services.inPreview(target, handle, needs.from(), needs.start());
        }
        Function<CheckRequest, Observation> browser = request -> check(target, site, request, sidecar);
        if (target.purpose() == Target.Purpose.TRIAL) {
            conclude(target, checks.trial(target, site, needs, browser).error(), sidecar);
        } else if (!comesBack(target, site, checks.live(target, site, needs, browser), sidecar)) {
            return;
        }
        // An edit under a running server leaves the visitors' way to it as it was.
        if (needs.start() || target.purpose() == Target.Purpose.WAKE || isInNewSandbox(target)) {
            sidecar.confirmReachable();
        }
    }

    private Observation check(Target target, SiteMap site, CheckRequest request, SidecarClient sidecar) {
        ServerRequest server = ServerRequests.of(recipes.recipe(target), site, false, settings.startLimit());
        return sidecar.checkIfListening(server, request).orElseGet(() -> {
            awaitServer(target, site, sidecar);
            return sidecar.check(request);
        });
    }

    private void conclude(Target trial, @Nullable BuildError error, SidecarClient sidecar) {
        if (error != null && isInNewSandbox(trial)) {
            screenshots.keep(trial, sidecar);
        } else {
            screenshots.keepInBackground(trial, sidecar);
        }
        if (error != null) {
            throw failure(trial, error);
        }
    }

    /**
     * A live version is not judged again. Only a rollback looks at its page, for what the failed version left behind.
     * False if its server failed its probation.
     */
    private boolean comesBack(Target live, SiteMap site, Observation seen, SidecarClient sidecar) {
        Duration probation = crashes.probation(live);
        if (probation.isPositive() && live.purpose() == Target.Purpose.WAKE) {
            ServerState end = sidecar.outlive(probation);
            if (end.exitCode() != null) {
                crashes.failProbation(live, site.fromRoot(ServerLog.exited(end.exitCode(), end.log())));
                return false;
            }
            crashes.forgive(live);
        }
        if (seen.exitCode() != null || (live.purpose() == Target.Purpose.ROLLBACK && !isInNewSandbox(live))) {
            Judge.whyNotServing(seen).ifPresent(error -> {
                throw failure(live, site.fromRoot(error));
            });
        }
        return true;
    }

    void confirm(Target target, Attempt attempt, SandboxHandle handle) {
        rejoinTrial(target, attempt, handle);
        SidecarClient sidecar = handle.sidecar();
        awaitServer(target, checks.site(target), sidecar);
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

    private void awaitServer(Target target, SiteMap site, SidecarClient sidecar) {
        Recipe recipe = recipes.recipe(target);
        ServerState server = sidecar.awaitServer(ServerRequests.of(recipe, site, false, settings.startLimit()));
        if (server.status() == ServerState.Status.SILENT
                && Judge.serverFaults(site, null, server.log()).isEmpty()) {
            server = sidecar.awaitServer(ServerRequests.of(recipe, site, true, settings.startLimit()));
        }
        switch (server.status()) {
            case LISTENING -> {}
            case EXITED, SILENT ->
                throw failure(
                        target,
                        Judge.serverFaults(site, server.exitCode(), server.log())
                                .getFirst());
            case TIMED_OUT -> {
                String port = recipe.portIsFixed() ? "port " + recipe.port() : "any HTTP port";
                String message = "The server did not open " + port + " within "
                        + settings.startLimit().toSeconds() + " seconds.";
                throw failure(
                        target, BuildError.of(ErrorCode.START_TIMEOUT, message).withLog(LogText.ending(server.log())));
            }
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
