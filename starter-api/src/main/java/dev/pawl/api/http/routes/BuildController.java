package dev.pawl.api.http.routes;

import dev.pawl.api.http.LazyReply;
import dev.pawl.api.http.Prefer;
import dev.pawl.api.http.Replies;
import dev.pawl.core.Links;
import dev.pawl.core.build.BuildPage;
import dev.pawl.core.build.BuildRequest;
import dev.pawl.core.build.BuildService;
import dev.pawl.core.build.BuildView;
import dev.pawl.core.build.DiagnosticsService;
import dev.pawl.core.build.DiagnosticsView;
import dev.pawl.core.build.RestoreRequest;
import java.net.URI;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import org.springframework.http.MediaType;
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
@RequestMapping("/v1/projects/{project}")
record BuildController(BuildService builds, DiagnosticsService diagnostics, Replies replies) {

    @PostMapping("/builds")
    CompletableFuture<ResponseEntity<BuildView>> submit(
            @RequestAttribute String tenant,
            @PathVariable String project,
            @RequestBody(required = false) @Nullable BuildRequest change,
            @RequestHeader(name = "Idempotency-Key", required = false) @Nullable String key,
            @RequestHeader(name = "Prefer", required = false) @Nullable String prefer) {
        Prefer wait = Prefer.parse(prefer);
        return accepted(
                wait,
                builds.submit(
                        tenant, project, Objects.requireNonNullElse(change, BuildRequest.EMPTY), key, wait.limit()));
    }

    @PostMapping("/restore")
    CompletableFuture<ResponseEntity<BuildView>> restore(
            @RequestAttribute String tenant,
            @PathVariable String project,
            @RequestBody RestoreRequest request,
            @RequestHeader(name = "Idempotency-Key", required = false) @Nullable String key,
            @RequestHeader(name = "Prefer", required = false) @Nullable String prefer) {
        Prefer wait = Prefer.parse(prefer);
        return accepted(wait, builds.restore(tenant, project, request, key, wait.limit()));
    }

    @GetMapping("/builds")
    LazyReply<BuildPage> history(
            @RequestAttribute String tenant,
            @PathVariable String project,
            @RequestParam(required = false) @Nullable Integer before,
            @RequestParam(defaultValue = "50") int limit) {
        return replies.page(
                tenant,
                limit,
                25,
                (next, rows) -> builds.history(
                        tenant, project, next.map(JsonNode::asInt).orElse(before), rows));
    }

    @GetMapping("/builds/{version}")
    CompletableFuture<BuildView> get(
            @RequestAttribute String tenant,
            @PathVariable String project,
            @PathVariable String version,
            @RequestHeader(name = "Prefer", required = false) @Nullable String prefer) {
        return builds.get(tenant, project, version, Prefer.parse(prefer).limit());
    }

    @PostMapping("/builds/{version}/cancel")
    CompletableFuture<ResponseEntity<BuildView>> cancel(
            @RequestAttribute String tenant,
            @PathVariable String project,
            @PathVariable String version,
            @RequestHeader(name = "Prefer", required = false) @Nullable String prefer) {
        Prefer wait = Prefer.parse(prefer);
        return accepted(wait, builds.cancel(tenant, project, version, wait.limit()));
    }

    @GetMapping("/builds/{version}/screenshot")
    CompletableFuture<ResponseEntity<LazyReply<byte[]>>> screenshot(
            @RequestAttribute String tenant,
            @PathVariable String project,
            @PathVariable String version,
            @RequestHeader(name = "Prefer", required = false) @Nullable String prefer) {
        return builds.screenshot(tenant, project, version, Prefer.parse(prefer).limit())
                .thenApply(opener -> FileController.inert(MediaType.IMAGE_PNG).body(replies.content(tenant, opener)));
    }

    @GetMapping("/builds/{version}/diagnostics")
    CompletableFuture<DiagnosticsView> diagnostics(
            @RequestAttribute String tenant,
            @PathVariable String project,
            @PathVariable String version,
            @RequestHeader(name = "Prefer", required = false) @Nullable String prefer) {
        return diagnostics.get(tenant, project, version, Prefer.parse(prefer).limit());
    }

    private static CompletableFuture<ResponseEntity<BuildView>> accepted(
            Prefer wait, CompletableFuture<BuildView> result) {
        return result.thenApply(build -> wait.status(build.hasEnded())
                .location(URI.create(Links.buildPath(build.project(), build.version())))
                .body(build));
    }
}
