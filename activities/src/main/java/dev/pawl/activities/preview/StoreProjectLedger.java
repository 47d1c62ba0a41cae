package dev.pawl.activities.preview;

import dev.pawl.activities.attempt.AttemptRunner;
import dev.pawl.activities.recipe.RecipeCache;
import dev.pawl.domain.build.Blame;
import dev.pawl.domain.build.Build;
import dev.pawl.domain.build.BuildError;
import dev.pawl.domain.build.BuildFailure;
import dev.pawl.domain.build.BuildStatus;
import dev.pawl.domain.build.ErrorCode;
import dev.pawl.domain.build.Step;
import dev.pawl.domain.build.Warning;
import dev.pawl.domain.project.ProjectRef;
import dev.pawl.store.build.BuildProgress;
import dev.pawl.store.build.Builds;
import dev.pawl.store.build.StepFaults;
import dev.pawl.store.command.Workspaces;
import dev.pawl.store.database.Transactions;
import dev.pawl.store.project.Event;
import dev.pawl.store.project.Events;
import dev.pawl.store.project.Projects;
import dev.pawl.workflows.Target;
import dev.pawl.workflows.preview.ProjectLedger;
import dev.pawl.workflows.preview.ProjectWork;
import jakarta.inject.Named;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

@Named
record StoreProjectLedger(
        Projects projects,
        Builds builds,
        Workspaces workspaces,
        StepFaults faults,
        Transactions transactions,
        Events events,
        BuildProgress progress,
        ProjectAgenda agenda,
        RecipeCache recipes,
        VersionChecks checks,
        AttemptRunner attempts)
        implements ProjectLedger {

    @Override
    public ProjectWork nextWork(ProjectRef project) {
        return agenda.next(project);
    }

    @Override
    public void fulfilWish(ProjectWork work) {
        if (work.kind() == ProjectWork.Kind.WAKE || work.kind() == ProjectWork.Kind.RESTART) {
            projects.recordVisit(work.project().id());
        }
        projects.fulfilWish(work.project().id(), work.wish());
    }

    @Override
    public boolean shouldCancel(ProjectWork build) {
        String id = build.project().id();
        return projects.present(id).isEmpty()
                || builds.get(id, build.version()).map(Build::cancelRequested).orElse(true);
    }

    @Override
    public boolean beginBuild(ProjectWork build) {
        if (isOnlyATask(build)) {
            builds.storeOnly(build.project().id(), build.version());
        }
        return builds.begin(build.project().id(), build.version());
    }

    /** A project that runs commands, and has never had a preview, need not be a web app. */
    private boolean isOnlyATask(ProjectWork build) {
        if (build.live() != 0 || workspaces.get(build.project().id()).isEmpty()) {
            return false;
        }
        try {
            recipes.of(build.project(), build.version());
            return false;
        } catch (BuildFailure failure) {
            return failure.error().code() == ErrorCode.NO_START_COMMAND;
        }
    }

    @Override
    public void inspectFiles(Target trial) {
        try {
            recipes.recipe(trial);
        } catch (BuildFailure failure) {
            throw attempts.report(trial, failure.error(), false);
        }
        checks.inspect(trial).ifPresent(error -> {
            throw attempts.report(trial, error, false);
        });
    }

    @Override
    public boolean isLive(Target trial) {
        return projects.isLive(trial.projectId(), trial.version());
    }

    @Override
    public boolean hasSuspects(Target trial) {
        return !checks.suspects(trial).isEmpty();
    }

    @Override
    public BuildStatus failBuild(ProjectWork build, @Nullable ErrorCode code) {
        String id = build.project().id();
        if (code != null && code.blame() == Blame.CODE && checks.failedOnOldFaults(build.trial())) {
            builds.requeue(id, build.version());
        } else {
            builds.fail(id, build.version(), code == null ? null : faults.explain(id, build.epoch(), code));
        }
        return builds.get(id, build.version()).map(Build::status).orElse(BuildStatus.CANCELLED);
    }

    @Override
    public void reportOutage(Target live, ErrorCode code) {
        String id = live.projectId();
        BuildError error = faults.explain(id, live.epoch(), code);
        String message = "Version " + live.version() + " could not be brought back, and the next visit tries again. "
                + error.message();
        transactions.run(id, () -> {
            projects.setLastError(id, error);
            events.notice(id, Event.Notice.WAKE_FAILED, message);
            progress.endStep(id, live.build(), Step.Name.ROLLBACK, Step.Status.FAILED);
            progress.warn(id, live.build(), List.of(new Warning(Warning.Code.ROLLBACK_FAILED, message)));
        });
    }

    @Override
    public void purgeProject(ProjectRef project) {
        projects.purge(project.id());
    }

    @Override
    public void failOpenWork(ProjectRef project) {
        String id = project.id();
        BuildError error = BuildError.of(ErrorCode.INTERNAL_ERROR);
        transactions.run(id, () -> {
            Stream.of(BuildStatus.RUNNING, BuildStatus.QUEUED)
                    .flatMap(status -> builds.versionsWith(id, status).stream())
                    .forEach(version -> builds.fail(id, version, error));
            projects.setLastError(id, error);
            projects.byId(id).ifPresent(found -> projects.fulfilWish(id, found.wishNumber()));
        });
    }
}
