package dev.pawl.activities.workspace;

import static java.util.Objects.requireNonNull;

import dev.pawl.activities.ActivitySettings;
import dev.pawl.activities.recipe.RecipeCache;
import dev.pawl.domain.command.CommandRun;
import dev.pawl.domain.project.Project;
import dev.pawl.domain.project.ProjectRef;
import dev.pawl.domain.project.Service;
import dev.pawl.domain.project.Wish;
import dev.pawl.store.command.Attachments;
import dev.pawl.store.command.Commands;
import dev.pawl.store.command.Workspace;
import dev.pawl.store.command.Workspaces;
import dev.pawl.store.database.Transactions;
import dev.pawl.store.project.Projects;
import dev.pawl.store.sandbox.SandboxRecord;
import dev.pawl.store.sandbox.Sandboxes;
import dev.pawl.workflows.Target;
import dev.pawl.workflows.workspace.WorkspaceWork;
import jakarta.inject.Named;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Decides what a workspace needs next, from the store alone. */
@Named
record WorkspaceAgenda(
        Transactions transactions,
        Projects projects,
        Workspaces workspaces,
        Sandboxes sandboxes,
        Commands commands,
        Attachments attachments,
        RecipeCache recipes,
        ActivitySettings settings) {
    /** Keeps the tries of a renewal that fails apart. */
    private static final int TRIES_PER_LEASE = 60;

    /** A deleted project's own workflow removes all of its sandboxes. */
    WorkspaceWork next(ProjectRef ref) {
        return transactions.get(
                ref.id(),
                () -> projects.present(ref.id())
                        .flatMap(project ->
                                workspaces.get(ref.id()).map(workspace -> new Look(project, workspace).next()))
                        .orElse(new WorkspaceWork(
                                WorkspaceWork.Kind.SLEEP,
                                new Target(ref, 0, "", 0, Target.Purpose.WORKSPACE, 0),
                                false,
                                false,
                                0,
                                0,
                                0)));
    }

    /** One look at one workspace. */
    private final class Look {
        private final Project project;
        private final Workspace workspace;
        private final @Nullable SandboxRecord sandbox;

        Look(Project project, Workspace workspace) {
            this.project = project;
            this.workspace = workspace;
            sandbox = sandboxes.workspace(project.id()).orElse(null);
        }

        WorkspaceWork next() {
            Optional<CommandRun> command = commands.open(project.id()).stream().findFirst();
            if (command.isPresent() && command.get().sandbox() != null) {
                return work(WorkspaceWork.Kind.FOLLOW, command.get().id(), 0);
            }
            if (isOfNoUse()) {
                return work(WorkspaceWork.Kind.STOP, 0, 0);
            }
            if (command.isPresent() && nearsItsCap()) {
                return work(WorkspaceWork.Kind.RECYCLE, 0, 0);
            }
            if (command.isPresent()) {
                return work(WorkspaceWork.Kind.RUN, command.get().id(), 0);
            }
            Wish wish = workspace.wish();
            return wish == null ? work(upkeep(), 0, 0) : work(fulfilling(wish), 0, workspace.wishNumber());
        }

        /** No create is under way during a look, so one that has not ended has failed. */
        private boolean isOfNoUse() {
            return sandbox != null
                    && (sandbox.state() == SandboxRecord.State.CLAIMED
                            || sandbox.data() == SandboxRecord.Data.DISCARDED
                            || (isOfAnotherTemplate(sandbox) && sandbox.data() != SandboxRecord.Data.UNSAVED));
        }

        private boolean isOfAnotherTemplate(SandboxRecord held) {
            return !held.template().equals(recipes.template(project.ref(), project.headVersion()));
        }

        private WorkspaceWork.Kind fulfilling(Wish wish) {
            return switch (wish) {
                case WAKE, RESTART -> WorkspaceWork.Kind.TEND;
                case PAUSE -> isAwake() ? WorkspaceWork.Kind.PAUSE : WorkspaceWork.Kind.NOTHING;
                case STOP -> sandbox == null ? WorkspaceWork.Kind.NOTHING : WorkspaceWork.Kind.STOP;
            };
        }

        private WorkspaceWork.Kind upkeep() {
            if (!isAwake()) {
                return WorkspaceWork.Kind.SLEEP;
            }
            if (idleMillis() <= 0) {
                return WorkspaceWork.Kind.PAUSE;
            }
            if (nearsItsCap()) {
                return WorkspaceWork.Kind.RECYCLE;
            }
            if (needsTending()) {
                return WorkspaceWork.Kind.TEND;
            }
            return services().isEmpty() ? WorkspaceWork.Kind.WAIT : WorkspaceWork.Kind.WATCH;
        }

        private boolean needsTending() {
            return stamp().filter(stamp ->
                            !stamp.equals(workspace.tended()) || project.headVersion() != workspace.tendedVersion())
                    .isPresent();
        }

        /** Changes with all but the files that a service could see change. Empty if there never was one. */
        private Optional<String> stamp() {
            List<Service> services = services();
            return services.isEmpty() && workspace.tended() == null
                    ? Optional.empty()
                    : Optional.of(services.hashCode() + " "
                            + attachments.of(project.id()).hashCode());
        }

        private List<Service> services() {
            return recipes.settings(project.ref(), project.headVersion()).servicesOf(false);
        }

        private boolean nearsItsCap() {
            return sandbox != null && sandbox.nearsItsCap();
        }

        private long untilRenewalMillis() {
            long due = sandbox == null
                    ? 0
                    : Duration.between(Instant.now(), sandbox.renewalDue(settings.lease()))
                            .toMillis();
            return Math.max(due, settings.lease().toMillis() / TRIES_PER_LEASE);
        }

        private boolean isAwake() {
            return sandbox != null && sandbox.state().isAwake();
        }

        private long idleMillis() {
            return Duration.between(Instant.now(), workspace.activeAt().plus(project.visitKeepsAwake()))
                    .toMillis();
        }

        private long epochFor(WorkspaceWork.Kind kind) {
            if (kind == WorkspaceWork.Kind.WATCH) {
                return requireNonNull(sandbox).epoch();
            }
            if (kind == WorkspaceWork.Kind.WAIT || kind == WorkspaceWork.Kind.SLEEP) {
                return 0;
            }
            long epoch = projects.nextEpoch(project.id());
            if (sandbox != null) {
                // This ends the watcher, which the work waits for.
                sandboxes.unsettle(sandbox.key(), epoch);
            }
            return epoch;
        }

        private WorkspaceWork work(WorkspaceWork.Kind kind, int command, long wish) {
            if (kind == WorkspaceWork.Kind.RUN || kind == WorkspaceWork.Kind.TEND) {
                // Noted before the work, so that one that fails is not repeated at once.
                stamp().ifPresent(stamp -> workspaces.tended(project.id(), project.headVersion(), stamp));
            }
            Target target = new Target(
                    project.ref(),
                    project.headVersion(),
                    sandbox == null ? "" : sandbox.key(),
                    epochFor(kind),
                    Target.Purpose.WORKSPACE,
                    0);
            return new WorkspaceWork(
                    kind,
                    target,
                    sandbox != null && sandbox.state() == SandboxRecord.State.PAUSED,
                    sandbox != null
                            && sandbox.key().equals(workspace.unsaved())
                            && sandbox.data() != SandboxRecord.Data.DISCARDED,
                    command,
                    wish,
                    Math.max(
                            1,
                            kind == WorkspaceWork.Kind.WATCH
                                    ? idleMillis()
                                    : Math.min(idleMillis(), untilRenewalMillis())));
        }
    }
}
