package dev.pawl.api.gateway;

import dev.pawl.core.project.VisitorErrorService;
import dev.pawl.core.sandbox.SandboxAccess;
import dev.pawl.domain.build.SandboxLayout;
import dev.pawl.domain.project.Project;
import dev.pawl.domain.project.ProjectState;
import dev.pawl.domain.project.Settings;
import dev.pawl.domain.project.Wish;
import dev.pawl.e2b.client.Endpoint;
import dev.pawl.store.command.Workspace;
import dev.pawl.store.command.Workspaces;
import dev.pawl.store.project.Projects;
import dev.pawl.store.project.ServiceLabels;
import dev.pawl.store.sandbox.SandboxRecord;
import dev.pawl.store.sandbox.Sandboxes;
import dev.pawl.store.version.Versions;
import jakarta.inject.Named;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Finds what a label stands for. */
@Named
public record Sites(
        Projects projects,
        ServiceLabels serviceLabels,
        Sandboxes sandboxes,
        Workspaces workspaces,
        Versions versions,
        SandboxAccess handles,
        VisitorErrorService visitorErrors) {

    List<String> runningLabels(int limit) {
        return serviceLabels.running(limit);
    }

    Optional<Site> find(String label) {
        return projects.byPreviewLabel(label)
                .<Site>map(project -> new InPreview(project.id(), label))
                .or(() -> serviceLabels
                        .named(label)
                        .map(service -> service.inPreview()
                                ? new PreviewService(label, service)
                                : new WorkspaceService(label, service)));
    }

    private class InPreview implements Site {
        private final String projectId;
        final String label;

        InPreview(String projectId, String label) {
            this.projectId = projectId;
            this.label = label;
        }

        @Override
        public String projectId() {
            return projectId;
        }

        @Override
        public Optional<Route> route() {
            return projects.byPreviewLabel(label)
                    .map(project -> new Route(
                            project,
                            sandboxes
                                    .serving(project)
                                    .map(access -> endpoint(access, SandboxLayout.FRONT_PORT))
                                    .orElse(null)));
        }

        @Override
        public Optional<Project> read() {
            return projects.present(projectId);
        }

        @Override
        public void recordVisit() {
            projects.recordVisit(projectId);
        }

        @Override
        public void wake() {
            projects.wakeForVisit(projectId);
        }

        @Override
        public void recordError(String origin, VisitorErrorService.Report report) {
            projects.byPreviewLabel(label).ifPresent(project -> visitorErrors.record(project, origin, report));
        }
    }

    /** It sleeps and wakes with the preview, and is the live version's. */
    private final class PreviewService extends InPreview {
        private final ServiceLabels.Named service;

        PreviewService(String label, ServiceLabels.Named service) {
            super(service.projectId(), label);
            this.service = service;
        }

        @Override
        public Optional<Route> route() {
            return read().filter(project -> exists(label, service, project.liveVersion()))
                    .map(project -> new Route(
                            project,
                            sandboxes
                                    .serving(project)
                                    .map(access -> endpoint(access, service))
                                    .orElse(null)));
        }
    }

    /** It sleeps and wakes with the workspace, and is head's. */
    private final class WorkspaceService implements Site {
        private final String label;
        private final ServiceLabels.Named service;

        WorkspaceService(String label, ServiceLabels.Named service) {
            this.label = label;
            this.service = service;
        }

        @Override
        public String projectId() {
            return service.projectId();
        }

        @Override
        public Optional<Route> route() {
            return look().filter(route -> exists(label, service, null));
        }

        @Override
        public Optional<Project> read() {
            return look().map(Route::project);
        }

        private Optional<Route> look() {
            Optional<Workspace> workspace = workspaces.get(projectId());
            Optional<SandboxRecord.Access> serving = workspace
                    .map(Workspace::serving)
                    .flatMap(sandboxes::get)
                    .filter(sandbox -> sandbox.state().isAwake())
                    .map(SandboxRecord::access);
            Wish wish = workspace.map(Workspace::wish).orElse(null);
            ProjectState notServing = wish == Wish.WAKE ? ProjectState.STARTING : ProjectState.PAUSED;
            Instant activeAt = workspace.map(Workspace::activeAt).orElse(Instant.EPOCH);
            // A workspace can always be woken, so head stands in for the live version.
            return projects.present(projectId())
                    .map(project -> new Route(
                            new Project(
                                    project.ref(),
                                    serving.isPresent() ? ProjectState.RUNNING : notServing,
                                    label,
                                    project.headVersion(),
                                    project.headVersion(),
                                    null,
                                    null,
                                    workspace.map(Workspace::lastError).orElse(null),
                                    project.pauseAfterSeconds(),
                                    wish,
                                    0,
                                    activeAt,
                                    true,
                                    false,
                                    project.createdAt(),
                                    activeAt),
                            serving.map(access -> endpoint(access, service)).orElse(null)));
        }

        @Override
        public void recordVisit() {
            workspaces.recordUse(projectId());
        }

        @Override
        public void wake() {
            workspaces.wakeForVisit(projectId());
        }
    }

    /** With no version, in head's settings. */
    private boolean exists(String label, ServiceLabels.Named service, @Nullable Integer version) {
        Settings settings = version == null
                ? projects.settings(service.projectId())
                : versions.settings(service.projectId(), version);
        return serviceLabels.named(label).isPresent()
                && settings.servicesOf(service.inPreview()).stream()
                        .anyMatch(each -> each.name().equals(service.name()));
    }

    private Endpoint endpoint(SandboxRecord.Access access, ServiceLabels.Named service) {
        Endpoint front = endpoint(access, SandboxLayout.SERVICES_PORT);
        Map<String, String> headers = new HashMap<>(front.headers());
        headers.put(SandboxLayout.SERVICE_HEADER, service.name());
        return new Endpoint(front.baseUrl(), front.host(), headers);
    }

    private Endpoint endpoint(SandboxRecord.Access access, int port) {
        return handles.reach(access).endpoint(port);
    }
}
