package dev.pawl.api.gateway;

import dev.pawl.core.memory.Budget;
import dev.pawl.domain.project.Project;
import dev.pawl.domain.project.ProjectRef;
import dev.pawl.domain.project.ProjectState;
import dev.pawl.domain.project.Wish;
import dev.pawl.e2b.client.Endpoint;
import io.vertx.core.Context;
import io.vertx.core.Future;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpServerRequest;
import java.time.Instant;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One request, from its arrival until it is passed on or answered with a page. It runs on one event loop. */
final class Visit {
    private static final Logger LOG = LoggerFactory.getLogger(Visit.class);
    private static final int MAX_REPLAYED_BYTES = 1 << 20;
    private static final int MAX_FORWARDS = 3;
    private static final int MAX_HOLDS = 6;

    private final Context context;
    private final HttpServerRequest request;
    private final Preview preview;
    private final Upstream upstream;
    private final Traffic traffic;
    private final WaitLimits patience;
    private final boolean counts;
    private Budget.Hold room = Budget.Hold.NONE;

    /** Null if there is no room to keep the body, so that the request can be sent only once. */
    private @Nullable Buffer body;

    private long holdUntilMs;
    private int forwards;
    private int holds;
    private boolean stirred;

    Visit(
            Context context,
            HttpServerRequest request,
            Preview preview,
            Upstream upstream,
            Traffic traffic,
            WaitLimits patience) {
        this.traffic = traffic;
        this.context = context;
        this.request = request;
        this.preview = preview;
        this.upstream = upstream;
        this.patience = patience;
        counts = VisitFilter.countsAsVisit(request);
    }

    /** Brings a result to the event loop, with no detour if it is there already. */
    static <T> Future<T> on(Context context, CompletableFuture<T> result) {
        return result.isDone() && !result.isCompletedExceptionally()
                ? Future.succeededFuture(result.join())
                : Future.fromCompletionStage(result, context);
    }

    void begin() {
        withRoute(this::admit);
    }

    private void admit(Route route) {
        ProjectRef project = route.project().ref();
        Optional<Budget.Hold> admitted = request.response().closed() ? Optional.empty() : traffic.admit(project);
        if (admitted.isEmpty()) {
            Page.CROWDED.send(request);
            return;
        }
        long length = Long.parseLong(Objects.requireNonNullElse(request.getHeader("Content-Length"), "0"));
        Optional<Budget.Hold> kept = request.headers().contains("Transfer-Encoding") || length > MAX_REPLAYED_BYTES
                ? Optional.empty()
                : traffic.keep(project, length);
        room = admitted.get().and(kept.orElse(Budget.Hold.NONE));
        // Vert.x also calls it if the visitor leaves first.
        request.response().endHandler(_ -> room.close());
        if (kept.isEmpty()) {
            follow(route);
            return;
        }
        request.body().onSuccess(whole -> {
            body = whole;
            route();
        });
        request.resume();
    }

    private void route() {
        withRoute(this::follow);
    }

    private void withRoute(Consumer<Route> next) {
        if (!request.response().closed()) {
            on(context, preview.route())
                    .onSuccess(found -> found.ifPresentOrElse(next, () -> Page.NOT_FOUND.send(request)))
                    .onFailure(this::fail);
        }
    }

    private void follow(Route route) {
        Project project = route.project();
        Waker waker = preview.waker();
        Endpoint endpoint = route.endpoint();
        boolean mayWake = counts && project.liveVersion() != null && !waker.hasFailed();
        if (mayWake || (counts && endpoint != null)) {
            waker.countVisit(project);
        }
        if (endpoint != null) {
            forward(project, endpoint);
        } else if (mayWake) {
            hold(project, waker.wake(false));
        } else if (project.state() == ProjectState.STARTING) {
            hold(project, waker.started());
        } else if (project.liveVersion() == null) {
            (project.lastError() == null ? Page.EMPTY : Page.BROKEN).send(request);
        } else if (!stirred && VisitFilter.mayFollowInput(request)) {
            stirred = true;
            on(context, waker.stirred()).onComplete(_ -> routeAfresh());
        } else {
            (waker.hasFailed() ? Page.WAKE_FAILED : Page.ASLEEP).send(request);
        }
    }

    private void forward(Project project, Endpoint endpoint) {
        forwards++;
        upstream.forward(request, body, endpoint, preview, project.ref())
                .onSuccess(outcome -> {
                    // A closed port or a cut connection leaves open whether the app acted on the request.
                    boolean replayable =
                            body != null && (outcome == Upstream.Outcome.NO_SANDBOX || VisitFilter.isRead(request));
                    switch (outcome) {
                        case ANSWERED -> {
                            if (VisitFilter.isUpgrade(request)) {
                                // A socket's reply never ends, and it costs little while it is idle.
                                room.close();
                            }
                        }
                        case NO_SANDBOX, PORT_CLOSED -> recover(project, replayable);
                        case REFUSED -> Page.UNREACHABLE.send(request);
                        case CUT -> {
                            if (replayable && forwards < MAX_FORWARDS) {
                                routeAfresh();
                            } else {
                                Page.UNREACHABLE.send(request);
                            }
                        }
                    }
                })
                .onFailure(this::fail);
    }

    private void recover(Project project, boolean replayable) {
        Waker waker = preview.waker();
        if (counts && forwards >= MAX_FORWARDS) {
            waker.noteFailure();
        }
        if (waker.hasFailed()) {
            Page.WAKE_FAILED.send(request);
        } else if (!counts) {
            (project.wish() == Wish.WAKE || project.wish() == Wish.RESTART ? waitingPage(project) : Page.ASLEEP)
                    .send(request);
        } else {
            CompletableFuture<?> wake = waker.wake(true);
            if (replayable) {
                hold(project, wake);
            } else {
                Page.INTERRUPTED.send(request);
            }
        }
    }

    private void hold(Project project, CompletableFuture<?> change) {
        long now = System.currentTimeMillis();
        if (holds++ == 0) {
            holdUntilMs = now
                    + (VisitFilter.isNavigation(request) && VisitFilter.isRead(request)
                                    ? patience.navigation()
                                    : patience.request())
                            .toMillis();
        }
        if (holds > MAX_HOLDS || now >= holdUntilMs) {
            waitingPage(project).send(request);
            return;
        }
        on(context, change)
                .timeout(holdUntilMs - now, TimeUnit.MILLISECONDS)
                .onSuccess(changed -> routeAfresh())
                .onFailure(failure -> {
                    if (failure instanceof TimeoutException) {
                        waitingPage(project).send(request);
                    } else {
                        fail(failure);
                    }
                });
    }

    private void routeAfresh() {
        preview.forgetRoute();
        route();
    }

    private Page waitingPage(Project project) {
        if (project.state() == ProjectState.STARTING
                && project.updatedAt().plus(patience.start()).isBefore(Instant.now())) {
            return Page.STALLED;
        }
        return project.liveVersion() == null ? Page.BUILDING : Page.WAKING;
    }

    private void fail(Throwable failure) {
        LOG.warn("Could not route a visit", failure);
        Page.UNREACHABLE.send(request);
    }
}
