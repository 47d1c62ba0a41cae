package dev.pawl.api.gateway;

import static java.util.Objects.requireNonNull;

import dev.pawl.domain.Project;
import dev.pawl.domain.ProjectState;
import dev.pawl.domain.SandboxLayout;
import dev.pawl.domain.Settings;
import dev.pawl.domain.Wish;
import dev.pawl.e2b.client.E2bClient;
import dev.pawl.e2b.client.Endpoint;
import dev.pawl.e2b.client.SandboxRef;
import dev.pawl.store.SandboxRecord;
import dev.pawl.store.ServiceLabels;
import dev.pawl.store.Store;
import dev.pawl.store.Workspace;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Finds what a label stands for. */
final class Sites {
    private final Store store;
    private final E2bClient e2b;

    Sites(Store store, E2bClient e2b) {
        this.store = store;
        this.e2b = e2b;
    }

    Optional<Site> find(String label) {
        return store.projects()
                .byPreviewLabel(label)
                .<Site>map(project -> new InPreview(project.id(), label))
                .or(() -> store.serviceLabels()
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
            return store.projects()
                    .byPreviewLabel(label)
                    .map(project -> new Route(
                            project,
                            serving(project)
                                    .map(access -> endpoint(access, SandboxLayout.FRONT_PORT))
                                    .orElse(null)));
        }

        Optional<SandboxRecord.Access> serving(Project project) {
            return Optional.ofNullable(project.sandbox())
                    .flatMap(store.sandboxes()::get)
                    .filter(sandbox -> sandbox.state() == SandboxRecord.State.SERVING)
                    .map(SandboxRecord::access);
        }

        @Override
        public Optional<Project> read() {
            return project(projectId);
        }

        @Override
        public void recordVisit() {
            store.projects().recordVisit(projectId);
        }

        @Override
        public void wake() {
            store.projects().wakeForVisit(projectId);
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
                            serving(project)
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
            Optional<Workspace> workspace = store.workspaces().get(projectId());
            Optional<SandboxRecord.Access> serving = workspace
                    .map(Workspace::serving)
                    .flatMap(store.sandboxes()::get)
                    .filter(sandbox -> sandbox.state().isAwake())
                    .map(SandboxRecord::access);
            Wish wish = workspace.map(Workspace::wish).orElse(null);
            ProjectState notServing = wish == Wish.WAKE ? ProjectState.STARTING : ProjectState.PAUSED;
            Instant activeAt = workspace.map(Workspace::activeAt).orElse(Instant.EPOCH);
            // A workspace can always be woken, so head stands in for the live version.
            return project(projectId())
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
            store.workspaces().recordUse(projectId());
        }

        @Override
        public void wake() {
            store.workspaces().wakeForVisit(projectId());
        }
    }

    private Optional<Project> project(String id) {
        return store.projects().byId(id).filter(project -> !project.deleted());
    }

    /** With no version, in head's settings. */
    private boolean exists(String label, ServiceLabels.Named service, @Nullable Integer version) {
        Settings settings = version == null
                ? store.projects().settings(service.projectId())
                : store.versions().settings(service.projectId(), version);
        return store.serviceLabels().named(label).isPresent()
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
        return e2b.sandbox(new SandboxRef(
                        access.sandboxId(), requireNonNull(access.domain()), access.envdToken(), access.trafficToken()))
                .endpoint(port);
    }
}
