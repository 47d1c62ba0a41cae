package dev.pawl.api.service;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.Nulls;
import dev.pawl.domain.BuildError;
import dev.pawl.domain.Project;
import dev.pawl.domain.ProjectState;
import dev.pawl.domain.Refusal;
import dev.pawl.domain.SandboxLayout;
import dev.pawl.e2b.client.E2bClient;
import dev.pawl.e2b.client.E2bException;
import dev.pawl.e2b.client.PortReply;
import dev.pawl.e2b.client.SandboxRef;
import dev.pawl.store.SandboxRecord;
import dev.pawl.store.Store;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import okhttp3.MediaType;
import okhttp3.Request;
import okhttp3.RequestBody;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.json.JsonMapper;

/** Has the browser in a project's own sandbox visit its preview, so that untrusted pages never run on a server. */
public final class Browser implements AutoCloseable {
    private static final int AT_ONCE = 16;
    private static final int WAITING = 64;
    private static final Duration WAKE_LIMIT = Duration.ofMinutes(2);
    /** Longer than the sidecar's own limit, so that its reason arrives. */
    private static final Duration CALL_LIMIT = Duration.ofSeconds(70);

    private static final int MAX_REPLY_BYTES = 8 << 20;
    /** The app could have replaced the sidecar, so nothing in a reply is taken on trust. */
    private static final JsonMapper JSON = JsonMapper.builder()
            .changeDefaultNullHandling(usual -> JsonSetter.Value.construct(Nulls.AS_EMPTY, Nulls.SKIP))
            .build();

    /**
     * What the sidecar saw; browse/journey.ts has the same shape.
     *
     * @param failure why the page or an action could not be carried through
     * @param repeated whether a check cut in, so that some actions were done twice
     */
    public record Page(
            String url,
            int status,
            String title,
            String text,
            int textLeftOut,
            List<String> controls,
            int controlsLeftOut,
            List<String> errors,
            @JsonSetter(nulls = Nulls.SET) @Nullable String failure,
            boolean repeated,
            @JsonSetter(nulls = Nulls.SET) byte @Nullable [] screenshot) {}

    public record Sight(Page page, int liveVersion, int headVersion) {}

    private final Store store;
    private final Lookups lookups;
    private final E2bClient e2b;
    private final Relay relay;
    private final Watches watches;
    private final Lane lane = new Lane("browser-visits", AT_ONCE, WAITING);

    public Browser(Store store, E2bClient e2b, Relay relay, Watches watches) {
        this.store = store;
        this.lookups = new Lookups(store);
        this.e2b = e2b;
        this.relay = relay;
        this.watches = watches;
    }

    /** Wakes the project if it sleeps, and counts as a visit. */
    public CompletableFuture<Sight> browse(String tenant, String name, Record request) {
        Project project = lookups.project(tenant, name);
        Lookups.liveVersion(project);
        store.projects().recordVisit(project.id());
        boolean serves = project.state() == ProjectState.RUNNING && project.wish() == null;
        CompletableFuture<Optional<Sight>> first = serves
                ? lane.run(tenant, () -> visit(project, request))
                : CompletableFuture.completedFuture(Optional.empty());
        return first.thenCompose(seen -> seen.map(CompletableFuture::completedFuture)
                .orElseGet(() -> wake(project)
                        .thenCompose(awake ->
                                lane.run(tenant, () -> visit(project, request).orElseThrow(() -> notAwake(project))))));
    }

    /** A visitor's wish gives way to one that is pending, so it is made after that. */
    private CompletableFuture<Project> wake(Project project) {
        return withNoWish(project)
                .thenCompose(settled -> lane.run(project.ref().tenant(), () -> {
                    store.projects().wakeForVisit(project.id());
                    relay.wake();
                    return settled;
                }))
                .thenCompose(this::withNoWish);
    }

    private CompletableFuture<Project> withNoWish(Project project) {
        return watches.until(project.id(), WAKE_LIMIT, () -> lookups.again(project), now -> now.wish() == null);
    }

    /** Empty if the request reached no sidecar, and so can be sent again. */
    private Optional<Sight> visit(Project project, Record request) {
        Optional<Page> page = Optional.ofNullable(lookups.again(project).sandbox())
                .flatMap(store.sandboxes()::get)
                .filter(sandbox -> sandbox.state() == SandboxRecord.State.SERVING)
                .map(SandboxRecord::access)
                .flatMap(access -> send(access, request));
        return page.map(seen -> {
            store.projects().recordVisit(project.id());
            Project after = lookups.again(project);
            return new Sight(seen, Lookups.liveVersion(after), after.headVersion());
        });
    }

    private Optional<Page> send(SandboxRecord.Access access, Record body) {
        SandboxRef ref = new SandboxRef(
                access.sandboxId(), requireNonNull(access.domain()), access.envdToken(), access.trafficToken());
        Request request = new Request.Builder()
                .url("http://sidecar/browse")
                .header(SandboxLayout.CONTROL_TOKEN_HEADER, SandboxLayout.controlToken(access.envdToken()))
                .post(RequestBody.create(JSON.writeValueAsBytes(body), MediaType.get("application/json")))
                .build();
        try {
            PortReply reply = e2b.sandbox(ref).send(SandboxLayout.CONTROL_PORT, request, CALL_LIMIT);
            if (reply.status() != 200 || reply.body().length > MAX_REPLY_BYTES) {
                throw unavailable(String.format(
                        "its browser answered %d: %.300s",
                        reply.status(),
                        JSON.readTree(reply.body()).path("message").asString("")));
            }
            return Optional.ofNullable(JSON.readValue(reply.body(), Page.class));
        } catch (JacksonException e) {
            throw unavailable("its browser's answer could not be read");
        } catch (E2bException e) {
            if (e.kind() == E2bException.Kind.SANDBOX_NOT_RUNNING || e.kind() == E2bException.Kind.PORT_CLOSED) {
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
