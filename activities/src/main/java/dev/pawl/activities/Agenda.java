package dev.pawl.activities;

import dev.pawl.domain.BuildStatus;
import dev.pawl.domain.Project;
import dev.pawl.domain.ProjectRef;
import dev.pawl.domain.Wish;
import dev.pawl.store.SandboxRecord;
import dev.pawl.store.Store;
import dev.pawl.workflows.Work;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Decides what a project needs next, from the store alone. */
final class Agenda {
    private final Store store;
    private final Launches launches;

    Agenda(Store store, Launches launches) {
        this.store = store;
        this.launches = launches;
    }

    Work next(ProjectRef ref) {
        return store.atomically(
                ref.id(),
                () -> store.projects()
                        .byId(ref.id())
                        .map(project -> new Look(project).next())
                        .orElse(new Work(Work.Kind.SLEEP, ref, 0, 0, "", "", false, 0, 0, 0)));
    }

    /** One look at one project. */
    private final class Look {
        private final Project project;
        private final List<SandboxRecord> sandboxes;
        private final @Nullable SandboxRecord preview;
        private final int live;

        Look(Project project) {
            this.project = project;
            sandboxes = store.sandboxes().of(project.id()).stream()
                    .filter(sandbox -> sandbox.state() != SandboxRecord.State.RELEASED)
                    .filter(sandbox -> sandbox.role() == SandboxRecord.Role.PREVIEW || project.deleted())
                    .toList();
            preview = sandboxes.stream()
                    .filter(sandbox -> sandbox.key().equals(project.sandbox()))
                    .findFirst()
                    .orElse(null);
            live = Objects.requireNonNullElse(project.liveVersion(), 0);
        }

        Work next() {
            for (SandboxRecord sandbox : sandboxes) {
                if (project.deleted() || !sandbox.equals(preview)) {
                    return work(Work.Kind.RELEASE, live, sandbox, 0);
                }
            }
            if (project.deleted()) {
                return work(Work.Kind.PURGE);
            }
            // No build's workflow runs while its project looks, so one that is still running was terminated.
            List<Integer> running = store.builds().versionsWith(project.id(), BuildStatus.RUNNING);
            if (!running.isEmpty()) {
                return work(Work.Kind.ABANDON, running.get(0), preview, 0);
            }
            boolean buildsWait = !store.builds()
                    .versionsWith(project.id(), BuildStatus.QUEUED)
                    .isEmpty();
            if (buildsWait) {
                return nearsItsCap()
                        ? work(Work.Kind.RECYCLE)
                        : build(store.builds().takeNewestQueued(project.id()).orElseThrow());
            }
            if (project.wish() != null) {
                return work(fulfilling(project.wish()), live, preview, project.wishNumber());
            }
            return work(upkeep());
        }

        private Work build(int version) {
            boolean inPlace = preview != null && preview.template().equals(launches.template(project.ref(), version));
            return work(inPlace ? Work.Kind.ITERATE : Work.Kind.BUILD, version, preview, 0);
        }

        private Work.Kind fulfilling(Wish wish) {
            return switch (wish) {
                case WAKE -> live == 0 ? Work.Kind.NOTHING : Work.Kind.WAKE;
                case RESTART -> live == 0 ? Work.Kind.NOTHING : Work.Kind.RESTART;
                case PAUSE -> isAwake() ? Work.Kind.PAUSE : Work.Kind.NOTHING;
                case STOP -> preview == null ? Work.Kind.NOTHING : Work.Kind.RELEASE;
            };
        }

        private Work.Kind upkeep() {
            if (preview == null || !isAwake()) {
                return Work.Kind.SLEEP;
            }
            if (idleMillis() <= 0) {
                return Work.Kind.PAUSE;
            }
            if (nearsItsCap()) {
                return Work.Kind.RECYCLE;
            }
            return preview.settled() ? Work.Kind.WAIT : Work.Kind.WAKE;
        }

        private boolean isAwake() {
            return preview != null && preview.state().isAwake();
        }

        private boolean nearsItsCap() {
            return preview != null && isAwake() && preview.capped();
        }

        private long idleMillis() {
            return Duration.between(Instant.now(), project.idleAt()).toMillis();
        }

        private Work work(Work.Kind kind) {
            return work(kind, live, preview, 0);
        }

        private Work work(Work.Kind kind, int version, @Nullable SandboxRecord sandbox, long wish) {
            SandboxRecord.Access access = sandbox == null ? null : sandbox.access();
            return new Work(
                    kind,
                    project.ref(),
                    version,
                    live,
                    sandbox == null ? "" : sandbox.key(),
                    access == null ? "" : access.sandboxId(),
                    sandbox != null && sandbox.state() == SandboxRecord.State.PAUSED,
                    kind == Work.Kind.WAIT || kind == Work.Kind.SLEEP
                            ? 0
                            : store.projects().nextEpoch(project.id()),
                    wish,
                    Math.max(1, idleMillis()));
        }
    }
}
