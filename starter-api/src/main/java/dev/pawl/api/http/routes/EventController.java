package dev.pawl.api.http.routes;

import dev.pawl.api.http.LazyReply;
import dev.pawl.api.http.Replies;
import dev.pawl.core.Cursor;
import dev.pawl.core.ProjectWatches;
import dev.pawl.core.access.Credential;
import dev.pawl.core.access.Credentials;
import dev.pawl.core.project.EventService;
import dev.pawl.core.project.LogPage;
import dev.pawl.core.project.VisitorErrorPage;
import dev.pawl.core.project.VisitorErrorService;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpHeaders;
import org.springframework.http.MediaType;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.RequestAttribute;
import org.springframework.web.bind.annotation.RequestHeader;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;
import tools.jackson.databind.JsonNode;

@RestController
@RequestMapping("/v1/projects/{project}")
record EventController(
        EventService events,
        ProjectWatches watches,
        Credentials credentials,
        VisitorErrorService visitorErrors,
        Replies replies) {

    @GetMapping("/events")
    void stream(
            @RequestAttribute String tenant,
            @PathVariable String project,
            @RequestParam(required = false) @Nullable String version,
            @RequestParam(required = false) @Nullable Long after,
            @RequestHeader(name = "Last-Event-ID", required = false) @Nullable Long lastEventId,
            @RequestAttribute Credential credential,
            HttpServletRequest request,
            HttpServletResponse response)
            throws IOException {
        // An EventSource sets the header when it reconnects, and a new one can only use the query.
        Cursor cursor = events.follow(tenant, project, version, lastEventId == null ? after : lastEventId);
        send(credentials.guard(credential, cursor), watches, request, response);
    }

    static void send(Cursor cursor, ProjectWatches watches, HttpServletRequest request, HttpServletResponse response)
            throws IOException {
        response.setContentType(MediaType.TEXT_EVENT_STREAM_VALUE);
        response.setHeader(HttpHeaders.CACHE_CONTROL, "no-store");
        response.setHeader("X-Accel-Buffering", "no");
        if (!request.getMethod().equals("HEAD")) {
            EventStream.open(request.startAsync(), cursor, watches);
        }
    }

    @GetMapping("/visitor-errors")
    LazyReply<VisitorErrorPage> visitorErrors(
            @RequestAttribute String tenant,
            @PathVariable String project,
            @RequestParam(required = false) @Nullable String version,
            @RequestParam(defaultValue = "1000") int limit) {
        return replies.of(tenant, () -> visitorErrors.list(tenant, project, version, limit));
    }

    @GetMapping("/logs")
    LazyReply<LogPage> logs(
            @RequestAttribute String tenant,
            @PathVariable String project,
            @RequestParam(required = false) @Nullable String version,
            @RequestParam(defaultValue = "0") long after,
            @RequestParam(defaultValue = "500") int limit) {
        return replies.page(
                tenant,
                limit,
                250,
                (next, rows) -> events.logs(
                        tenant, project, version, next.map(JsonNode::asLong).orElse(after), rows));
    }
}
