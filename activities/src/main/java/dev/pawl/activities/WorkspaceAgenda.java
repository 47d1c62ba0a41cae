package dev.pawl.activities;

import dev.pawl.domain.CommandRun;
import dev.pawl.domain.Project;
import dev.pawl.domain.ProjectRef;
import dev.pawl.domain.Service;
import dev.pawl.domain.Wish;
import dev.pawl.store.SandboxRecord;
import dev.pawl.store.Store;
import dev.pawl.store.Workspace;
import dev.pawl.workflows.Chore;
import dev.pawl.workflows.Target;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Decides what a workspace needs next, from the store alone. */
final class WorkspaceAgenda {
    /** How soon an edit that was made through a service becomes a version. */
    private static final Duration TEND_EVERY = Duration.ofMinutes(1);

    private final Store store;
    private final Launches launches;
    private final Duration longestWait;

    WorkspaceAgenda(Store store, Launches launches, ActivitySettings settings) {
        this.store = store;
        this.launches = launches;
        this.longestWait = Collections.min(List.of(settings.lease().dividedBy(6), TEND_EVERY));
    }

    /** A deleted project's own workflow removes all of its sandboxes. */
    Chore next(ProjectRef ref) {
        return store.atomically(
                ref.id(),
                () -> store.projects()
                        .byId(ref.id())
                        .filter(project -> !project.deleted())
                        .flatMap(project ->
                                store.workspaces().get(ref.id()).map(workspace -> new Look(project, workspace).next()))
                        .orElse(new Chore(
                                Chore.Kind.SLEEP,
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
            sandbox = store.sandboxes().workspace(project.id()).orElse(null);
        }

        Chore next() {
            Optional<CommandRun> command =
                    store.commands().open(project.id()).stream().findFirst();
            if (command.isPresent() && command.get().sandbox() != null) {
                return chore(Chore.Kind.FOLLOW, command.get().id(), 0);
            }
            if (isOfNoUse()) {
                return chore(Chore.Kind.STOP, 0, 0);
            }
            if (command.isPresent()) {
                return chore(Chore.Kind.RUN, command.get().id(), 0);
            }
            Wish wish = workspace.wish();
            return wish == null ? chore(upkeep(), 0, 0) : chore(fulfilling(wish), 0, workspace.wishNumber());
        }

        /** No create is under way during a look, so one that has not ended has failed. */
        private boolean isOfNoUse() {
            return sandbox != null
                    && (sandbox.state() == SandboxRecord.State.CLAIMED
                            || !sandbox.template().equals(launches.template(project.ref(), project.headVersion())));
        }

        private Chore.Kind fulfilling(Wish wish) {
            return switch (wish) {
                case WAKE, RESTART -> Chore.Kind.TEND;
                case PAUSE -> isAwake() ? Chore.Kind.PAUSE : Chore.Kind.NOTHING;
                case STOP -> sandbox == null ? Chore.Kind.NOTHING : Chore.Kind.STOP;
            };
        }

        private Chore.Kind upkeep() {
            if (!isAwake()) {
                return Chore.Kind.SLEEP;
            }
            if (idleMillis() <= 0) {
                return Chore.Kind.PAUSE;
            }
            return needsTending() ? Chore.Kind.TEND : Chore.Kind.WAIT;
        }

        private boolean needsTending() {
            return stamp().filter(stamp -> !stamp.equals(workspace.tended())
                            || project.headVersion() != workspace.tendedVersion()
                            || (!services().isEmpty()
                                    && !workspace.tendedAt().plus(TEND_EVERY).isAfter(Instant.now())))
                    .isPresent();
        }

        /** Changes with all but the files that a service could see change. Empty if there never was one. */
        private Optional<String> stamp() {
            List<Service> services = services();
            return services.isEmpty() && workspace.tended() == null
                    ? Optional.empty()
                    : Optional.of(services.hashCode() + " "
                            + store.attachments().of(project.id()).hashCode());
        }

        private List<Service> services() {
            return launches.settings(project.ref(), project.headVersion()).servicesOf(false);
        }

        private boolean isAwake() {
            return sandbox != null && sandbox.state().isAwake();
        }

        private long idleMillis() {
            return Duration.between(Instant.now(), workspace.activeAt().plus(project.visitKeepsAwake()))
                    .toMillis();
        }

        private Chore chore(Chore.Kind kind, int command, long wish) {
            if (kind == Chore.Kind.RUN || kind == Chore.Kind.TEND) {
                // Noted before the work, so that one that fails is not repeated at once.
                stamp().ifPresent(stamp -> store.workspaces().tended(project.id(), project.headVersion(), stamp));
            }
            boolean idle = kind == Chore.Kind.WAIT || kind == Chore.Kind.SLEEP;
            Target target = new Target(
                    project.ref(),
                    project.headVersion(),
                    sandbox == null ? "" : sandbox.key(),
                    idle ? 0 : store.projects().nextEpoch(project.id()),
                    Target.Purpose.WORKSPACE,
                    0);
            return new Chore(
                    kind,
                    target,
                    sandbox != null && sandbox.state() == SandboxRecord.State.PAUSED,
                    sandbox != null && sandbox.key().equals(workspace.unsaved()),
                    command,
                    wish,
                    Math.max(1, Math.min(idleMillis(), longestWait.toMillis())));
        }
    }
}
