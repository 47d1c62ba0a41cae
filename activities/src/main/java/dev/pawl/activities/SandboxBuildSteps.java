package dev.pawl.activities;

import static java.util.Objects.requireNonNull;

import dev.pawl.activities.check.ServerState;
import dev.pawl.activities.check.Sidecar;
import dev.pawl.activities.check.SidecarException;
import dev.pawl.activities.check.Verdict;
import dev.pawl.activities.diagnosis.LogText;
import dev.pawl.activities.diagnosis.ServerLog;
import dev.pawl.activities.recipe.Encodings;
import dev.pawl.activities.sandbox.Box;
import dev.pawl.activities.sandbox.NotSetUp;
import dev.pawl.domain.Build;
import dev.pawl.domain.BuildError;
import dev.pawl.domain.BuildFailure;
import dev.pawl.domain.ErrorCode;
import dev.pawl.domain.FileChange;
import dev.pawl.domain.Marker;
import dev.pawl.domain.ProjectState;
import dev.pawl.domain.Recipe;
import dev.pawl.domain.Step;
import dev.pawl.domain.Warning;
import dev.pawl.e2b.client.E2bException;
import dev.pawl.store.Event;
import dev.pawl.store.Store;
import dev.pawl.workflows.BuildSteps;
import dev.pawl.workflows.Needs;
import dev.pawl.workflows.Target;
import java.util.List;
import java.util.function.UnaryOperator;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

final class SandboxBuildSteps implements BuildSteps {
    static final Attempts.Rules WRITE = Attempts.Rules.of(ErrorCode.FILE_WRITE_FAILED, ErrorCode.COMMAND_TIMEOUT);

    private static final Logger LOG = LoggerFactory.getLogger(SandboxBuildSteps.class);
    private static final Attempts.Rules RUN = Attempts.Rules.of(ErrorCode.E2B_UNAVAILABLE, ErrorCode.COMMAND_TIMEOUT);
    private static final Attempts.Rules CHECK =
            Attempts.Rules.of(ErrorCode.CHECK_UNAVAILABLE, ErrorCode.CHECK_UNAVAILABLE);
    private static final Attempts.Rules CONFIRM =
            Attempts.Rules.of(ErrorCode.PREVIEW_UNREACHABLE, ErrorCode.PREVIEW_UNREACHABLE);

    private final Store store;
    private final Fleet fleet;
    private final Launches launches;
    private final Attempts attempts;
    private final FileWriter files;
    private final Installs installs;
    private final Screenshots screenshots;
    private final Logs logs;
    private final Services services;
    private final ActivitySettings settings;

    SandboxBuildSteps(
            Store store,
            Fleet fleet,
            Launches launches,
            Attempts attempts,
            FileWriter files,
            Installs installs,
            Screenshots screenshots,
            Logs logs,
            ActivitySettings settings) {
        this.store = store;
        this.fleet = fleet;
        this.launches = launches;
        this.attempts = attempts;
        this.files = files;
        this.installs = installs;
        this.screenshots = screenshots;
        this.logs = logs;
        this.services = new Services(store, launches, settings);
        this.settings = settings;
    }

    @Override
    public Needs writeFiles(Target target) {
        return attempts.getInSandbox(target, WRITE, (attempt, box) -> {
            Steps.begin(store, target, Step.Name.WRITE_FILES);
            Needs needs = files.write(target, box);
            Steps.warn(store, target, Encodings.warnings(store.trees().at(target.project(), target.version())));
            if (target.purpose() == Target.Purpose.WAKE && needs.filesChanged() && !isInNewSandbox(target)) {
                store.events()
                        .notice(
                                target.project().id(),
                                Event.Notice.SANDBOX_REPAIRED,
                                "The sandbox came back with other files, and was given those of version "
                                        + target.version() + ".");
            }
            Steps.done(store, target, Step.Name.WRITE_FILES);
            return needs;
        });
    }

    @Override
    public void install(Target target) {
        attempts.runInSandbox(target, RUN, (attempt, box) -> {
            Steps.begin(store, target, Step.Name.INSTALL);
            installs.run(
                    target, attempt, box, requireNonNull(launches.recipe(target).install()));
            Steps.done(store, target, Step.Name.INSTALL);
        });
    }

    @Override
    public void start(Target target) {
        attempts.runInSandbox(target, RUN, (attempt, box) -> {
            Steps.begin(store, target, Step.Name.START);
            rejoinTrial(target, attempt, box);
            box.sidecar().hold(target.epoch());
            box.startServer(target.epoch(), target.version());
            awaitServer(target, box.sidecar());
            Steps.done(store, target, Step.Name.START);
        });
    }

    @Override
    public void preview(Target target, Needs needs) {
        attempts.runInSandbox(target, CHECK, (attempt, box) -> {
            Steps.begin(store, target, Step.Name.PREVIEW);
            rejoinTrial(target, attempt, box);
            Sidecar sidecar = box.sidecar();
            awaitServer(target, sidecar);
            services.inPreview(target, box, needs.from(), needs.start());
            List<String> changed = needs.start()
                    ? List.of()
                    : store.trees().diff(target.project().id(), needs.from(), target.version()).stream()
                            .map(FileChange::path)
                            .toList();
            Verdict verdict = sidecar.check(
                    target.epoch(),
                    launches.settings(target.project(), target.version()).checkPaths(),
                    changed,
                    settings.checkLimit());
            record(target, sidecar, verdict);
            if (verdict.error() != null) {
                throw failure(target, verdict.error());
            }
            sidecar.confirmReachable();
        });
    }

    @Override
    public void confirm(Target target) {
        attempts.runInSandbox(target, CONFIRM, (attempt, box) -> {
            rejoinTrial(target, attempt, box);
            Sidecar sidecar = box.sidecar();
            awaitServer(target, sidecar);
            services.inPreview(target, box, target.version(), false);
            sidecar.confirmReachable();
        });
    }

    @Override
    public boolean promote(Target trial) {
        boolean ready = store.builds().promote(trial.project().id(), trial.version(), trial.sandbox(), trial.epoch());
        if (ready) {
            admitVisitors(trial);
        }
        return ready;
    }

    @Override
    public void serve(Target live) {
        String id = live.project().id();
        store.atomically(id, () -> {
            boolean rebuilt = store.projects()
                    .byId(id)
                    .filter(project -> !live.sandbox().equals(project.sandbox()))
                    .isPresent();
            forgetOutage(id);
            if (store.sandboxes().serve(id, live.sandbox(), live.epoch()) && rebuilt) {
                store.events()
                        .notice(
                                id,
                                Event.Notice.SANDBOX_REBUILT,
                                "Version " + live.version()
                                        + " was rebuilt from the store in a new sandbox, at the same URL.");
            }
            store.progress().endStep(id, live.build(), Step.Name.ROLLBACK, Step.Status.DONE);
            return true;
        });
        // A stalled worker may have promoted the version that was just undone. Then the project brings that one back.
        if (store.projects().isLive(id, live.version())) {
            admitVisitors(live);
        }
    }

    /** The error of a wake that failed is old news once one works. That of a broken head is not. */
    private void forgetOutage(String projectId) {
        store.projects()
                .byId(projectId)
                .filter(project -> project.state() != ProjectState.RUNNING && project.lastError() != null)
                .ifPresent(project -> store.projects()
                        .setLastError(
                                projectId,
                                store.builds()
                                        .get(projectId, project.headVersion())
                                        .map(Build::error)
                                        .orElse(null)));
    }

    /** If this fails the sandbox stays unsettled, and the project repairs it next. */
    private void admitVisitors(Target target) {
        try {
            fleet.box(target).sidecar().release(target.epoch());
            store.sandboxes().settle(target.sandbox(), target.epoch());
        } catch (E2bException | SidecarException | NotSetUp | BuildFailure e) {
            LOG.info("Visitors of {} are still held: {}", target.project().workflowId(), e.getMessage());
        }
    }

    /** The last attempt may have failed because the sidecar died, and a new one knows nothing of this trial. */
    private void rejoinTrial(Target target, Attempt attempt, Box box) {
        if (attempt.isRetry()) {
            Marker marker = box.status(target.epoch(), List.of());
            if (!marker.isWhole() || marker.oldest() != target.version()) {
                throw Fleet.lost();
            }
            box.sidecar().hold(target.epoch());
        }
    }

    private void awaitServer(Target target, Sidecar sidecar) {
        Recipe recipe = launches.recipe(target);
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

    private void record(Target target, Sidecar sidecar, Verdict verdict) {
        if (target.purpose() != Target.Purpose.TRIAL) {
            return;
        }
        UnaryOperator<String> mask = launches.mask(target.project(), target.version());
        Steps.warn(
                store,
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
    private boolean isInNewSandbox(Target target) {
        return store.projects()
                .byId(target.project().id())
                .filter(project -> target.sandbox().equals(project.sandbox()))
                .isEmpty();
    }
}
