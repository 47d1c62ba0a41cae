package dev.pawl.api.gateway;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.pawl.core.Resources;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.http.HttpServerResponse;

/** What the gateway says for itself. No page holds anything of the project, since anyone with the URL can see it. */
enum Page {
    NOT_FOUND(404, "still", "Not found", "There is no preview at this address."),
    EMPTY(503, "still", "Nothing here yet", "This preview appears when the project has its first working build."),
    BROKEN(503, "still", "No working version yet", "The last build failed. This preview appears when one passes."),
    BUILDING(503, "busy", "Building the preview", "This page opens the app as soon as it is ready."),
    WAKING(503, "busy", "Waking the preview", "This page opens the app as soon as it is ready."),
    ASLEEP(503, "idle", "This preview is asleep", "It went to sleep while no one was using it."),
    STALLED(503, "idle", "This is taking too long", "The preview has not started. Try again in a while."),
    WAKE_FAILED(
            503,
            "idle",
            "The preview could not start",
            "The project's status has the cause. Try again in half a minute."),
    INTERRUPTED(
            503,
            "idle",
            "The preview is restarting",
            "This request may not have reached the app. Try again in a moment."),
    CROWDED(429, "idle", "This preview has too many requests", "Try again in a moment."),
    UNREACHABLE(502, "idle", "The preview cannot be reached", "Try again in a moment.");

    private static final String TEMPLATE = new String(Resources.read(Page.class, "page.html"), UTF_8);

    private final int status;
    /** A busy page refreshes itself, an idle one has a button, and a still one has neither. */
    private final String mood;

    private final String title;
    private final String text;

    Page(int status, String mood, String title, String text) {
        this.status = status;
        this.mood = mood;
        this.title = title;
        this.text = text;
    }

    void send(HttpServerRequest request) {
        HttpServerResponse response = request.response();
        if (response.closed() || response.headWritten()) {
            return;
        }
        if (!request.isEnded()) {
            request.handler(unread -> {}).resume();
        }
        response.putHeader("Cache-Control", "no-store");
        if (VisitFilter.isPing(request)) {
            // Vite reloads the page on any reply, whatever its status. This redirect makes its fetch fail instead.
            response.setStatusCode(307).putHeader("Location", "about:blank").end();
            return;
        }
        response.setStatusCode(status);
        if (status == 503 || status == 429) {
            response.putHeader("Retry-After", this == WAKE_FAILED ? "30" : "2");
        }
        if (this != NOT_FOUND && VisitFilter.isNavigation(request)) {
            response.putHeader("Content-Type", "text/html; charset=utf-8")
                    .end(TEMPLATE.replace("{{mood}}", mood)
                            .replace("{{title}}", title)
                            .replace("{{text}}", text)
                            .replace("{{wakeHeader}}", VisitFilter.WAKE_HEADER));
        } else {
            response.putHeader("Content-Type", "text/plain; charset=utf-8").end(title + ".\n");
        }
    }
}
