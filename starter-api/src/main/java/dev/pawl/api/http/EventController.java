package dev.pawl.api.http;

import dev.pawl.api.model.LogPage;
import dev.pawl.api.service.Cursor;
import dev.pawl.api.service.EventService;
import dev.pawl.api.service.Watches;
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

@RestController
@RequestMapping("/v1/projects/{project}")
final class EventController {
    private final EventService events;
    private final Watches watches;
    private final Credentials credentials;

    EventController(EventService events, Watches watches, Credentials credentials) {
        this.events = events;
        this.watches = watches;
        this.credentials = credentials;
    }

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

    static void send(Cursor cursor, Watches watches, HttpServletRequest request, HttpServletResponse response)
            throws IOException {
        response.setContentType(MediaType.TEXT_EVENT_STREAM_VALUE);
        response.setHeader(HttpHeaders.CACHE_CONTROL, "no-store");
        response.setHeader("X-Accel-Buffering", "no");
        if (!request.getMethod().equals("HEAD")) {
            EventStream.open(request.startAsync(), cursor, watches);
        }
    }

    @GetMapping("/logs")
    LogPage logs(
            @RequestAttribute String tenant,
            @PathVariable String project,
            @RequestParam(required = false) @Nullable String version,
            @RequestParam(defaultValue = "0") long after,
            @RequestParam(defaultValue = "500") int limit) {
        return events.logs(tenant, project, version, after, limit);
    }
}
