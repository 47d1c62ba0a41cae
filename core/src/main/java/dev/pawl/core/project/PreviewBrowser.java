package dev.pawl.core.project;

import dev.pawl.core.FairQueue;
import dev.pawl.core.ProjectLookup;
import dev.pawl.core.ProjectWatches;
import dev.pawl.core.SignalRelay;
import dev.pawl.core.memory.Budget;
import dev.pawl.core.memory.NodeBudget;
import dev.pawl.core.sandbox.BrowsedPage;
import dev.pawl.core.sandbox.SandboxAccess;
import dev.pawl.core.sandbox.SidecarClient;
import dev.pawl.core.sandbox.SidecarException;
import dev.pawl.core.secrets.SecretMask;
import dev.pawl.core.secrets.Secrets;
import dev.pawl.domain.Refusal;
import dev.pawl.domain.build.BuildError;
import dev.pawl.domain.project.Project;
import dev.pawl.domain.project.ProjectState;
import dev.pawl.e2b.client.E2bException;
import dev.pawl.store.project.Projects;
import dev.pawl.store.sandbox.SandboxRecord;
import dev.pawl.store.sandbox.Sandboxes;
import jakarta.inject.Named;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;

/** Has the browser in a project's own sandbox visit its preview, so that untrusted pages never run on a server. */
@Named
public final class PreviewBrowser implements AutoCloseable {
    private static final int AT_ONCE = 16;
    private static final int WAITING = 64;

    /** The sidecar's answer is there as it came, as one array, and parsed. */
    private static final int HEAP_PER_VISIT = 3 * SidecarClient.MAX_VISIT_BYTES;

    private static final Duration WAKE_LIMIT = Duration.ofMinutes(2);

    public record Sight(BrowsedPage page, int liveVersion, int headVersion) {}

    private final Projects projects;
    private final Sandboxes sandboxes;
    private final ProjectLookup lookups;
    private final SandboxAccess handles;
    private final Secrets secrets;
    private final SignalRelay relay;
    private final ProjectWatches watches;
    private final NodeBudget budget;
    private final FairQueue lane = new FairQueue("browser-visits", AT_ONCE, WAITING);

    public PreviewBrowser(
            Projects projects,
            Sandboxes sandboxes,
            ProjectLookup lookups,
            SandboxAccess handles,
            Secrets secrets,
            SignalRelay relay,
            ProjectWatches watches,
            NodeBudget budget) {
        this.budget = budget;
        this.projects = projects;
        this.sandboxes = sandboxes;
        this.lookups = lookups;
        this.handles = handles;
        this.secrets = secrets;
        this.relay = relay;
        this.watches = watches;
    }

    /**
     * Wakes the project if it sleeps, and counts as a visit.
     *
     * @param digest makes something small of the sight, which counts against the node's memory until then
     */
    public <T> CompletableFuture<T> browse(String tenant, String name, Record request, Function<Sight, T> digest) {
        Project project = lookups.project(tenant, name);
        ProjectLookup.liveVersion(project);
        projects.recordVisit(project.id());
        boolean serves = project.state() == ProjectState.RUNNING && project.wish() == null;
        CompletableFuture<Optional<T>> first = serves
                ? lane.run(tenant, () -> visit(project, request, digest))
                : CompletableFuture.completedFuture(Optional.empty());
        return first.thenCompose(seen -> seen.map(CompletableFuture::completedFuture)
                .orElseGet(() -> wake(project)
                        .thenCompose(awake -> lane.run(
                                tenant, () -> visit(project, request, digest).orElseThrow(() -> notAwake(project))))));
    }

    /** A visitor's wish gives way to one that is pending, so it is made after that. */
    private CompletableFuture<Project> wake(Project project) {
        return withNoWish(project)
                .thenCompose(settled -> lane.run(project.ref().tenant(), () -> {
                    projects.wakeForVisit(project.id());
                    relay.wake();
                    return settled;
                }))
                .thenCompose(this::withNoWish);
    }

    private CompletableFuture<Project> withNoWish(Project project) {
        return watches.until(project.id(), WAKE_LIMIT, () -> lookups.again(project), now -> now.wish() == null);
    }

    /** Empty if the request reached no sidecar, and so can be sent again. */
    private <T> Optional<T> visit(Project project, Record request, Function<Sight, T> digest) {
        try (Budget.Hold _ = budget.heap(project.ref().tenant(), HEAP_PER_VISIT)) {
            return see(project, request).map(digest);
        }
    }

    private Optional<Sight> see(Project project, Record request) {
        Optional<BrowsedPage> page = sandboxes.serving(lookups.again(project)).flatMap(access -> send(access, request));
        return page.map(seen -> {
            projects.recordVisit(project.id());
            Project after = lookups.again(project);
            int live = ProjectLookup.liveVersion(after);
            SecretMask mask = secrets.mask(project.ref(), ProjectLookup.liveVersion(project), live);
            return new Sight(seen.mapText(mask), live, after.headVersion());
        });
    }

    private Optional<BrowsedPage> send(SandboxRecord.Access access, Record body) {
        SidecarClient sidecar = SidecarClient.forVisits(handles.reach(access));
        try {
            // E2B's proxy says "port closed" also of a request that arrived and was cut off, so a visit cannot tell.
            return sidecar.answers() ? Optional.of(sidecar.browse(body)) : Optional.empty();
        } catch (SidecarException e) {
            throw unavailable("its browser failed, and some of the actions may have been done. " + e.getMessage());
        } catch (E2bException e) {
            if (e.kind() == E2bException.Kind.SANDBOX_NOT_RUNNING) {
                return Optional.empty();
            }
            throw unavailable("its sandbox did not answer (" + e.kind() + ")");
        }
    }

    private Refusal notAwake(Project project) {
        BuildError error = lookups.again(project).lastError();
        return unavailable(
                error == null
                        ? "it did not wake in time"
                        : "it did not wake. " + error.code() + ": " + error.message());
    }

    private static Refusal unavailable(String why) {
        return new Refusal(Refusal.Code.PREVIEW_UNAVAILABLE, "The preview cannot be opened: " + why);
    }

    @Override
    public void close() {
        lane.close();
    }
}
