package dev.pawl.activities;

import dev.pawl.domain.Build;
import dev.pawl.domain.BuildError;
import dev.pawl.domain.BuildFailure;
import dev.pawl.domain.BuildStatus;
import dev.pawl.domain.ErrorCode;
import dev.pawl.domain.Project;
import dev.pawl.domain.ProjectRef;
import dev.pawl.domain.Step;
import dev.pawl.domain.Warning;
import dev.pawl.store.Event;
import dev.pawl.store.Store;
import dev.pawl.workflows.Ledger;
import dev.pawl.workflows.Target;
import dev.pawl.workflows.Work;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

final class StoreLedger implements Ledger {
    private final Store store;
    private final Agenda agenda;
    private final Launches launches;
    private final Attempts attempts;

    StoreLedger(Store store, Agenda agenda, Launches launches, Attempts attempts) {
        this.store = store;
        this.agenda = agenda;
        this.launches = launches;
        this.attempts = attempts;
    }

    @Override
    public Work nextWork(ProjectRef project) {
        return agenda.next(project);
    }

    @Override
    public void fulfilWish(Work work) {
        if (work.kind() == Work.Kind.WAKE || work.kind() == Work.Kind.RESTART) {
            store.projects().recordVisit(work.project().id());
        }
        store.projects().fulfilWish(work.project().id(), work.wish());
    }

    @Override
    public boolean shouldCancel(Work build) {
        String id = build.project().id();
        return store.projects().byId(id).map(Project::deleted).orElse(true)
                || store.builds()
                        .get(id, build.version())
                        .map(Build::cancelRequested)
                        .orElse(true);
    }

    @Override
    public boolean beginBuild(Work build) {
        if (isOnlyATask(build)) {
            store.builds().storeOnly(build.project().id(), build.version());
        }
        return store.builds().begin(build.project().id(), build.version());
    }

    /** A project that runs commands, and has never had a preview, need not be a web app. */
    private boolean isOnlyATask(Work build) {
        if (build.live() != 0 || store.workspaces().get(build.project().id()).isEmpty()) {
            return false;
        }
        try {
            launches.of(build.project(), build.version());
            return false;
        } catch (BuildFailure failure) {
            return failure.error().code() == ErrorCode.NO_START_COMMAND;
        }
    }

    @Override
    public void inspectFiles(Target trial) {
        try {
            launches.recipe(trial);
        } catch (BuildFailure failure) {
            throw attempts.report(trial, failure.error(), false);
        }
    }

    @Override
    public boolean isLive(Target trial) {
        return store.projects().isLive(trial.project().id(), trial.version());
    }

    @Override
    public BuildStatus failBuild(Work build, @Nullable ErrorCode code) {
        String id = build.project().id();
        store.builds()
                .fail(id, build.version(), code == null ? null : store.faults().explain(id, build.epoch(), code));
        return store.builds().get(id, build.version()).map(Build::status).orElse(BuildStatus.CANCELLED);
    }

    @Override
    public void reportOutage(Target live, ErrorCode code) {
        String id = live.project().id();
        BuildError error = store.faults().explain(id, live.epoch(), code);
        String message = "Version " + live.version() + " could not be brought back, and the next visit tries again. "
                + error.message();
        store.atomically(id, () -> {
            store.projects().setLastError(id, error);
            store.events().notice(id, Event.Notice.WAKE_FAILED, message);
            store.progress().endStep(id, live.build(), Step.Name.ROLLBACK, Step.Status.FAILED);
            store.progress().warn(id, live.build(), List.of(new Warning(Warning.Code.ROLLBACK_FAILED, message)));
            return true;
        });
    }

    @Override
    public void purgeProject(ProjectRef project) {
        store.projects().purge(project.id());
    }

    @Override
    public void failOpenWork(ProjectRef project) {
        String id = project.id();
        BuildError error = BuildError.of(ErrorCode.INTERNAL_ERROR);
        store.atomically(id, () -> {
            Stream.of(BuildStatus.RUNNING, BuildStatus.QUEUED)
                    .flatMap(status -> store.builds().versionsWith(id, status).stream())
                    .forEach(version -> store.builds().fail(id, version, error));
            store.projects().setLastError(id, error);
            store.projects().byId(id).ifPresent(found -> store.projects().fulfilWish(id, found.wishNumber()));
            return true;
        });
    }
}
