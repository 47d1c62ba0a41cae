package dev.pawl.activities.preview;

import dev.pawl.activities.recipe.RecipeCache;
import dev.pawl.domain.build.BuildStatus;
import dev.pawl.domain.project.Project;
import dev.pawl.domain.project.ProjectRef;
import dev.pawl.domain.project.Wish;
import dev.pawl.store.build.Builds;
import dev.pawl.store.database.Transactions;
import dev.pawl.store.project.Projects;
import dev.pawl.store.sandbox.SandboxRecord;
import dev.pawl.store.sandbox.Sandboxes;
import dev.pawl.workflows.preview.ProjectWork;
import jakarta.inject.Named;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Decides what a project needs next, from the store alone. */
@Named
record ProjectAgenda(
        Transactions transactions, Projects projects, Sandboxes sandboxes, Builds builds, RecipeCache recipes) {

    ProjectWork next(ProjectRef ref) {
        return transactions.get(
                ref.id(),
                () -> projects.byId(ref.id())
                        .map(project -> new Look(project).next())
                        .orElse(new ProjectWork(ProjectWork.Kind.SLEEP, ref, 0, 0, "", "", false, 0, 0, 0)));
    }

    /** One look at one project. */
    private final class Look {
        private final Project project;
        private final List<SandboxRecord> held;
        private final @Nullable SandboxRecord preview;
        private final int live;

        Look(Project project) {
            this.project = project;
            held = sandboxes.of(project.id()).stream()
                    .filter(sandbox -> sandbox.state() != SandboxRecord.State.RELEASED)
                    .filter(sandbox -> sandbox.role() == SandboxRecord.Role.PREVIEW || project.deleted())
                    .toList();
            preview = held.stream()
                    .filter(sandbox -> sandbox.key().equals(project.sandbox()))
                    .findFirst()
                    .orElse(null);
            live = Objects.requireNonNullElse(project.liveVersion(), 0);
        }

        ProjectWork next() {
            for (SandboxRecord sandbox : held) {
                if (project.deleted() || !sandbox.equals(preview) || sandbox.data() == SandboxRecord.Data.DISCARDED) {
                    return work(ProjectWork.Kind.RELEASE, live, sandbox, 0);
                }
            }
            if (project.deleted()) {
                return work(ProjectWork.Kind.PURGE);
            }
            // No build's workflow runs while its project looks, so one that is still running was terminated.
            List<Integer> running = builds.versionsWith(project.id(), BuildStatus.RUNNING);
            if (!running.isEmpty()) {
                return work(ProjectWork.Kind.ABANDON, running.getFirst(), preview, 0);
            }
            boolean buildsWait =
                    !builds.versionsWith(project.id(), BuildStatus.QUEUED).isEmpty();
            if (buildsWait) {
                return nearsItsCap()
                        ? work(ProjectWork.Kind.RECYCLE)
                        : build(builds.takeNewestQueued(project.id()).orElseThrow());
            }
            if (project.wish() != null) {
                return work(fulfilling(project.wish()), live, preview, project.wishNumber());
            }
            return work(upkeep());
        }

        private ProjectWork build(int version) {
            boolean inPlace = preview != null && preview.template().equals(recipes.template(project.ref(), version));
            return work(inPlace ? ProjectWork.Kind.ITERATE : ProjectWork.Kind.BUILD, version, preview, 0);
        }

        private ProjectWork.Kind fulfilling(Wish wish) {
            return switch (wish) {
                case WAKE -> live == 0 ? ProjectWork.Kind.NOTHING : ProjectWork.Kind.WAKE;
                case RESTART -> live == 0 ? ProjectWork.Kind.NOTHING : ProjectWork.Kind.RESTART;
                case PAUSE -> isAwake() ? ProjectWork.Kind.PAUSE : ProjectWork.Kind.NOTHING;
                case STOP -> preview == null ? ProjectWork.Kind.NOTHING : ProjectWork.Kind.RELEASE;
            };
        }

        private ProjectWork.Kind upkeep() {
            if (preview == null || !isAwake()) {
                return ProjectWork.Kind.SLEEP;
            }
            if (idleMillis() <= 0) {
                return ProjectWork.Kind.PAUSE;
            }
            if (nearsItsCap()) {
                return ProjectWork.Kind.RECYCLE;
            }
            return preview.settled() ? ProjectWork.Kind.WAIT : ProjectWork.Kind.WAKE;
        }

        private boolean isAwake() {
            return preview != null && preview.state().isAwake();
        }

        private boolean nearsItsCap() {
            return preview != null && preview.nearsItsCap();
        }

        private long idleMillis() {
            return Duration.between(Instant.now(), project.idleAt()).toMillis();
        }

        private ProjectWork work(ProjectWork.Kind kind) {
            return work(kind, live, preview, 0);
        }

        private ProjectWork work(ProjectWork.Kind kind, int version, @Nullable SandboxRecord sandbox, long wish) {
            SandboxRecord.Access access = sandbox == null ? null : sandbox.access();
            return new ProjectWork(
                    kind,
                    project.ref(),
                    version,
                    live,
                    sandbox == null ? "" : sandbox.key(),
                    access == null ? "" : access.sandboxId(),
                    sandbox != null && sandbox.state() == SandboxRecord.State.PAUSED,
                    kind == ProjectWork.Kind.WAIT || kind == ProjectWork.Kind.SLEEP
                            ? 0
                            : projects.nextEpoch(project.id()),
                    wish,
                    Math.max(1, idleMillis()));
        }
    }
}
