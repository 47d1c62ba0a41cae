package dev.pawl.api.http.routes;

import dev.pawl.api.http.LazyReply;
import dev.pawl.api.http.Prefer;
import dev.pawl.api.http.Replies;
import dev.pawl.core.Cursor;
import dev.pawl.core.ProjectWatches;
import dev.pawl.core.access.Credential;
import dev.pawl.core.access.Credentials;
import dev.pawl.core.workspace.CommandRequest;
import dev.pawl.core.workspace.CommandService;
import dev.pawl.core.workspace.CommandView;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.net.URI;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import org.springframework.http.ResponseEntity;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestAttribute;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RequestHeader;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;
import tools.jackson.databind.JsonNode;

@RestController
@RequestMapping("/v1/projects/{project}/commands")
record CommandController(CommandService commands, ProjectWatches watches, Credentials credentials, Replies replies) {

    @PostMapping
    CompletableFuture<ResponseEntity<LazyReply<CommandView>>> run(
            @RequestAttribute String tenant,
            @PathVariable String project,
            @RequestBody CommandRequest request,
            @RequestHeader(name = "Idempotency-Key", required = false) @Nullable String key,
            @RequestHeader(name = "Prefer", required = false) @Nullable String prefer) {
        Prefer wait = Prefer.parse(prefer);
        return accepted(tenant, wait, commands.run(tenant, project, request, key, wait.limit()));
    }

    @GetMapping
    LazyReply<CommandView.Page> history(
            @RequestAttribute String tenant,
            @PathVariable String project,
            @RequestParam(required = false) @Nullable Integer before,
            @RequestParam(defaultValue = "50") int limit) {
        return replies.page(
                tenant,
                limit,
                10,
                (next, rows) -> commands.history(
                        tenant, project, next.map(JsonNode::asInt).orElse(before), rows));
    }

    @GetMapping("/{id}")
    CompletableFuture<LazyReply<CommandView>> get(
            @RequestAttribute String tenant,
            @PathVariable String project,
            @PathVariable int id,
            @RequestHeader(name = "Prefer", required = false) @Nullable String prefer) {
        return commands.get(tenant, project, id, Prefer.parse(prefer).limit())
                .thenApply(command -> replies.of(tenant, command.view()));
    }

    @PostMapping("/{id}/cancel")
    CompletableFuture<ResponseEntity<LazyReply<CommandView>>> cancel(
            @RequestAttribute String tenant,
            @PathVariable String project,
            @PathVariable int id,
            @RequestHeader(name = "Prefer", required = false) @Nullable String prefer) {
        Prefer wait = Prefer.parse(prefer);
        return accepted(tenant, wait, commands.cancel(tenant, project, id, wait.limit()));
    }

    @GetMapping("/{id}/events")
    void stream(
            @RequestAttribute String tenant,
            @PathVariable String project,
            @PathVariable int id,
            @RequestParam(defaultValue = "0") long after,
            @RequestHeader(name = "Last-Event-ID", required = false) @Nullable Long lastEventId,
            @RequestAttribute Credential credential,
            HttpServletRequest request,
            HttpServletResponse response)
            throws IOException {
        Cursor cursor = commands.follow(tenant, project, id, lastEventId == null ? after : lastEventId);
        EventController.send(credentials.guard(credential, cursor), watches, request, response);
    }

    private CompletableFuture<ResponseEntity<LazyReply<CommandView>>> accepted(
            String tenant, Prefer wait, CompletableFuture<CommandService.Result> result) {
        return result.thenApply(command -> wait.status(command.hasEnded())
                .location(URI.create("/v1/projects/" + command.project() + "/commands/" + command.id()))
                .body(replies.of(tenant, command.view())));
    }
}
