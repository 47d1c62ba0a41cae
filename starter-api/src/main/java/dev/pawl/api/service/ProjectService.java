package dev.pawl.api.service;

import dev.pawl.api.model.ConfiguredView;
import dev.pawl.api.model.ErrorView;
import dev.pawl.api.model.ProjectPage;
import dev.pawl.api.model.ProjectView;
import dev.pawl.api.model.SettingsPatch;
import dev.pawl.api.model.SettingsView;
import dev.pawl.api.model.WorkspaceView;
import dev.pawl.domain.Build;
import dev.pawl.domain.Project;
import dev.pawl.domain.ProjectRef;
import dev.pawl.domain.ProjectState;
import dev.pawl.domain.Wire;
import dev.pawl.domain.Wish;
import dev.pawl.store.SandboxRecord;
import dev.pawl.store.Store;
import dev.pawl.store.Versions;
import dev.pawl.store.Workspace;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/** Projects, their settings and their lifecycle. No call touches a sandbox. */
public final class ProjectService {
    private final Store store;
    private final Lookups lookups;
    private final Relay relay;
    private final Watches watches;
    private final Links links;
    private final BuildService builds;

    public ProjectService(Store store, Relay relay, Watches watches, Links links, BuildService builds) {
        this.store = store;
        this.lookups = new Lookups(store);
        this.relay = relay;
        this.watches = watches;
        this.links = links;
        this.builds = builds;
    }

    public ProjectView get(String tenant, String name) {
        return view(lookups.project(tenant, name));
    }

    public ProjectPage list(String tenant, String after, int limit) {
        String start = after.isEmpty() ? after : ProjectRef.checkName(after);
        Lookups.Page<Project> page =
                Lookups.page(limit, rows -> store.projects().list(tenant, start, rows));
        return new ProjectPage(
                page.rows().stream().map(this::view).toList(),
                page.continuesAfter().map(project -> project.ref().name()).orElse(null));
    }

    /** Makes the project if it is new. Waits up to {@code wait} for the build, if the change made one. */
    public CompletableFuture<ConfiguredView> configure(String tenant, String name, SettingsPatch patch, Duration wait) {
        Versions.Configured configured =
                store.versions().configure(tenant, name, patch::applyTo, patch.newPauseAfterSeconds());
        relay.wake();
        Project project = configured.project();
        Build build = configured.build();
        return build == null
                ? CompletableFuture.completedFuture(new ConfiguredView(view(project), null))
                : builds.verdict(project, build.version(), wait)
                        .thenApply(verdict -> new ConfiguredView(view(lookups.again(project)), verdict));
    }

    public void delete(String tenant, String name) {
        store.projects().delete(lookups.project(tenant, name).id());
        relay.wake();
    }

    /** Stores the wish, and waits up to {@code wait} until none is pending. */
    public CompletableFuture<ProjectView> wish(String tenant, String name, Wish wish, Duration wait) {
        Project project = lookups.project(tenant, name);
        if (wish == Wish.WAKE || wish == Wish.RESTART) {
            Lookups.liveVersion(project);
        }
        store.atomically(project.id(), () -> {
            store.projects().wish(project.id(), wish);
            if (wish == Wish.STOP) {
                store.commands()
                        .open(project.id())
                        .forEach(command -> store.commands().cancel(project.id(), command.id()));
            }
            if (wish == Wish.PAUSE || wish == Wish.STOP) {
                store.workspaces().wish(project.id(), wish);
            }
            return true;
        });
        relay.wake();
        return watches.until(
                        project.id(),
                        wait,
                        () -> lookups.again(project),
                        now -> now.wish() == null && !workspaceIsDue(now, wish))
                .thenApply(this::view);
    }

    public ProjectView replacePreviewUrl(String tenant, String name) {
        Project project = lookups.project(tenant, name);
        store.projects().replacePreviewLabel(project.id());
        store.serviceLabels().revoke(project.id());
        return view(lookups.again(project));
    }

    /** A workspace pauses after its commands, however long they take, so no caller waits for that. */
    private boolean workspaceIsDue(Project project, Wish wish) {
        return store.workspaces()
                        .get(project.id())
                        .filter(workspace -> workspace.wish() == wish)
                        .isPresent()
                && (wish == Wish.STOP || store.commands().open(project.id()).isEmpty());
    }

    private WorkspaceView view(Project project, Workspace workspace) {
        Optional<SandboxRecord> sandbox = store.sandboxes().workspace(project.id());
        ProjectState state = switch (sandbox.map(SandboxRecord::state).orElse(SandboxRecord.State.RELEASED)) {
            case CLAIMED -> ProjectState.STARTING;
            case BOOTED, SERVING -> ProjectState.RUNNING;
            case PAUSED -> ProjectState.PAUSED;
            case RELEASED -> ProjectState.STOPPED;
        };
        return new WorkspaceView(
                Wire.name(state),
                sandbox.map(SandboxRecord::access)
                        .map(SandboxRecord.Access::sandboxId)
                        .orElse(null),
                ErrorView.of(workspace.lastError()));
    }

    private ProjectView view(Project project) {
        Wish wish = project.wish();
        return new ProjectView(
                project.ref().name(),
                Wire.name(project.state()),
                wish == null ? null : Wire.name(wish),
                project.headVersion(),
                project.liveVersion(),
                links.preview(project),
                project.sandboxId(),
                ErrorView.of(project.lastError()),
                store.workspaces()
                        .get(project.id())
                        .map(workspace -> view(project, workspace))
                        .orElse(null),
                SettingsView.of(
                        store.projects().settings(project.id()),
                        project.pauseAfterSeconds(),
                        service -> links.site(store.serviceLabels().of(project.id(), service))),
                project.createdAt(),
                project.updatedAt(),
                project.activeAt());
    }
}
