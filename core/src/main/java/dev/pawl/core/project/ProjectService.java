package dev.pawl.core.project;

import dev.pawl.core.Links;
import dev.pawl.core.ProjectLookup;
import dev.pawl.core.ProjectWatches;
import dev.pawl.core.SignalRelay;
import dev.pawl.core.WithdrawalLog;
import dev.pawl.core.build.BuildService;
import dev.pawl.core.build.ErrorView;
import dev.pawl.domain.WireNames;
import dev.pawl.domain.build.Build;
import dev.pawl.domain.project.Project;
import dev.pawl.domain.project.ProjectRef;
import dev.pawl.domain.project.ProjectState;
import dev.pawl.domain.project.Wish;
import dev.pawl.store.command.Commands;
import dev.pawl.store.command.Workspace;
import dev.pawl.store.command.Workspaces;
import dev.pawl.store.database.Transactions;
import dev.pawl.store.project.Projects;
import dev.pawl.store.project.ServiceLabels;
import dev.pawl.store.sandbox.SandboxRecord;
import dev.pawl.store.sandbox.Sandboxes;
import dev.pawl.store.version.Versions;
import jakarta.inject.Named;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/** Projects, their settings and their lifecycle. No call touches a sandbox. */
@Named
public record ProjectService(
        Projects projects,
        Versions versions,
        Transactions transactions,
        Commands commands,
        Workspaces workspaces,
        ServiceLabels serviceLabels,
        Sandboxes sandboxes,
        ProjectLookup lookups,
        SignalRelay relay,
        ProjectWatches watches,
        Links links,
        BuildService buildService) {

    public ProjectView get(String tenant, String name) {
        return view(lookups.project(tenant, name));
    }

    public ProjectPage list(String tenant, String after, int limit) {
        String start = after.isEmpty() ? after : ProjectRef.checkName(after);
        ProjectLookup.Page<Project> page = ProjectLookup.page(limit, rows -> projects.list(tenant, start, rows));
        return new ProjectPage(
                page.rows().stream().map(this::view).toList(),
                page.continuesAfter().map(project -> project.ref().name()).orElse(null));
    }

    /** Makes the project if it is new. Waits up to {@code wait} for the build, if the change made one. */
    public CompletableFuture<ConfiguredView> configure(String tenant, String name, SettingsPatch patch, Duration wait) {
        Versions.Configured configured = versions.configure(tenant, name, patch::applyTo, patch.newPauseAfterSeconds());
        relay.wake();
        Project project = configured.project();
        Build build = configured.build();
        return build == null
                ? CompletableFuture.completedFuture(new ConfiguredView(view(project), null))
                : buildService
                        .verdict(project, build.version(), wait)
                        .thenApply(verdict -> new ConfiguredView(view(lookups.again(project)), verdict));
    }

    public void delete(String tenant, String name) {
        projects.delete(lookups.project(tenant, name).id());
        WithdrawalLog.note(tenant, "the project " + name);
        relay.wake();
    }

    /** Stores the wish, and waits up to {@code wait} until none is pending. */
    public CompletableFuture<ProjectView> wish(String tenant, String name, Wish wish, Duration wait) {
        return wish(lookups.project(tenant, name), wish, wait, () -> {});
    }

    /** @param preparation runs in the same transaction */
    public CompletableFuture<ProjectView> wish(Project project, Wish wish, Duration wait, Runnable preparation) {
        if (wish == Wish.WAKE || wish == Wish.RESTART) {
            ProjectLookup.liveVersion(project);
        }
        transactions.run(project.id(), () -> {
            preparation.run();
            projects.wish(project.id(), wish);
            if (wish == Wish.STOP) {
                commands.open(project.id()).forEach(command -> commands.cancel(project.id(), command.id()));
            }
            if (wish == Wish.PAUSE || wish == Wish.STOP) {
                workspaces.wish(project.id(), wish);
            }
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
        projects.replaceUrls(project.id());
        WithdrawalLog.note(tenant, "the preview URL of the project " + name);
        return view(lookups.again(project));
    }

    /** A workspace pauses after its commands, however long they take, so no caller waits for that. */
    private boolean workspaceIsDue(Project project, Wish wish) {
        return workspaces
                        .get(project.id())
                        .filter(workspace -> workspace.wish() == wish)
                        .isPresent()
                && (wish == Wish.STOP || commands.open(project.id()).isEmpty());
    }

    private WorkspaceView view(Project project, Workspace workspace) {
        Optional<SandboxRecord> sandbox = sandboxes.workspace(project.id());
        ProjectState state = switch (sandbox.map(SandboxRecord::state).orElse(SandboxRecord.State.RELEASED)) {
            case CLAIMED -> ProjectState.STARTING;
            case BOOTED, SERVING -> ProjectState.RUNNING;
            case PAUSED -> ProjectState.PAUSED;
            case RELEASED -> ProjectState.STOPPED;
        };
        return new WorkspaceView(
                WireNames.name(state),
                sandbox.map(SandboxRecord::access)
                        .map(SandboxRecord.Access::sandboxId)
                        .orElse(null),
                ErrorView.of(workspace.lastError()));
    }

    private ProjectView view(Project project) {
        Wish wish = project.wish();
        return new ProjectView(
                project.ref().name(),
                WireNames.name(project.state()),
                wish == null ? null : WireNames.name(wish),
                project.headVersion(),
                project.liveVersion(),
                links.preview(project),
                project.sandboxId(),
                ErrorView.of(project.lastError()),
                workspaces
                        .get(project.id())
                        .map(workspace -> view(project, workspace))
                        .orElse(null),
                SettingsView.of(
                        projects.settings(project.id()),
                        project.pauseAfterSeconds(),
                        service -> links.site(serviceLabels.of(project.id(), service))),
                project.createdAt(),
                project.updatedAt(),
                project.activeAt());
    }
}
