package dev.pawl.core.build;

import dev.pawl.core.IdempotencyKeys;
import dev.pawl.core.Links;
import dev.pawl.core.ProjectLookup;
import dev.pawl.core.ProjectWatches;
import dev.pawl.core.SignalRelay;
import dev.pawl.core.memory.Content;
import dev.pawl.core.memory.NodeBudget;
import dev.pawl.domain.Refusal;
import dev.pawl.domain.WireNames;
import dev.pawl.domain.build.Build;
import dev.pawl.domain.build.BuildError;
import dev.pawl.domain.project.Project;
import dev.pawl.domain.version.FileEntry;
import dev.pawl.store.build.Builds;
import dev.pawl.store.database.Transactions;
import dev.pawl.store.version.Blobs;
import dev.pawl.store.version.Versions;
import jakarta.inject.Named;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Makes versions, and reports on their builds. A call that takes {@code wait} completes by then, ended or not. */
@Named
public record BuildService(
        Versions versions,
        Transactions transactions,
        Builds builds,
        Blobs blobs,
        ProjectLookup lookups,
        SignalRelay relay,
        ProjectWatches watches,
        Links links,
        NodeBudget budget) {

    public CompletableFuture<BuildView> submit(
            String tenant, String name, BuildRequest request, @Nullable String idempotencyKey, Duration wait) {
        return accepted(
                versions.submit(tenant, name, request.toChange(), IdempotencyKeys.of(idempotencyKey, request)), wait);
    }

    /** Submits a change that is worked out from head. No other write comes between the reading and the version. */
    public CompletableFuture<BuildView> revise(
            String tenant,
            String name,
            Supplier<BuildRequest> change,
            Versions.@Nullable Idempotency idempotency,
            Duration wait) {
        Project project = lookups.project(tenant, name);
        Versions.Accepted accepted = transactions.get(project.id(), () -> {
            // The lock is this project's, so the name must not have passed to another.
            lookups.again(project);
            return versions.repeated(project, idempotency)
                    .orElseGet(() -> versions.submit(tenant, name, change.get().toChange(), idempotency));
        });
        return accepted(accepted, wait);
    }

    public CompletableFuture<BuildView> restore(
            String tenant, String name, RestoreRequest request, @Nullable String idempotencyKey, Duration wait) {
        Integer version = request.version();
        if (version == null) {
            throw new Refusal(Refusal.Code.INVALID_CHANGE, "version is missing. It names the version to restore.");
        }
        String id = lookups.project(tenant, name).id();
        return accepted(versions.restore(id, version, IdempotencyKeys.of(idempotencyKey, request)), wait);
    }

    public CompletableFuture<BuildView> get(String tenant, String name, String version, Duration wait) {
        Project project = lookups.project(tenant, name);
        return verdict(project, ProjectLookup.version(project, version), wait);
    }

    /** A build that has ended is left as it is. */
    public CompletableFuture<BuildView> cancel(String tenant, String name, String version, Duration wait) {
        Project project = lookups.project(tenant, name);
        int number = ProjectLookup.version(project, version);
        builds.cancel(project.id(), number);
        relay.wake();
        return verdict(project, number, wait);
    }

    public BuildPage history(String tenant, String name, @Nullable Integer before, int limit) {
        Project project = lookups.project(tenant, name);
        ProjectLookup.Page<Build> page = ProjectLookup.page(
                limit,
                rows -> builds.before(project.id(), Objects.requireNonNullElse(before, Integer.MAX_VALUE), rows));
        return new BuildPage(
                page.rows().stream().map(build -> view(project, build)).toList(),
                page.continuesAfter().map(Build::version).orElse(null));
    }

    /** A PNG of the page that the check saw. It is stored shortly after the verdict, so this can wait for it. */
    public CompletableFuture<Supplier<Content>> screenshot(String tenant, String name, String version, Duration wait) {
        Project project = lookups.project(tenant, name);
        int number = ProjectLookup.version(project, version);
        return watches.until(
                        project.id(), wait, () -> lookups.build(project, number), build -> build.screenshot() != null)
                .thenApply(
                        build -> Optional.ofNullable(build.screenshot())
                                .flatMap(hash -> blobs.size(tenant, hash)
                                        .map(size -> opener(tenant, new FileEntry(hash, size, false))))
                                .orElseThrow(
                                        () -> new Refusal(
                                                Refusal.Code.SCREENSHOT_NOT_FOUND,
                                                "Version " + number
                                                        + " has no screenshot. If the check saw a page, one follows shortly after the verdict.")));
    }

    public CompletableFuture<BuildView> verdict(Project project, int version, Duration wait) {
        return watches.until(
                project.id(),
                wait,
                () -> view(lookups.again(project), lookups.build(project, version)),
                BuildView::hasEnded);
    }

    /** Starts the build of a version that was just stored. */
    public CompletableFuture<BuildView> accepted(Versions.Accepted accepted, Duration wait) {
        relay.wake();
        return wait.isZero()
                ? CompletableFuture.completedFuture(view(accepted.project(), accepted.build()))
                : verdict(accepted.project(), accepted.build().version(), wait);
    }

    /** Opening may wait for memory, which the threads that watch projects must not. */
    private Supplier<Content> opener(String tenant, FileEntry file) {
        return () -> FileSet.content(blobs, budget, tenant, file);
    }

    private BuildView view(Project project, Build build) {
        String name = project.ref().name();
        String workflowId = project.ref().buildWorkflowId(build.version());
        Integer liveVersion = build.endedAt() == null ? project.liveVersion() : build.liveVersion();
        List<BuildError> errors = build.errors();
        return new BuildView(
                name,
                build.version(),
                WireNames.name(build.status()),
                build.message(),
                liveVersion,
                build.supersededBy(),
                links.preview(project),
                build.screenshot() == null ? null : Links.buildPath(name, build.version()) + "/screenshot",
                workflowId,
                links.workflow(workflowId),
                build.steps().stream().map(StepView::of).toList(),
                ErrorView.of(build.error()),
                errors.stream().map(ErrorView::of).toList(),
                build.warnings(),
                build.findings().checkedPaths(),
                VerdictText.of(build, errors, liveVersion, links.preview(project)),
                build.fileCount(),
                build.totalBytes(),
                build.createdAt(),
                build.startedAt(),
                build.endedAt());
    }
}
