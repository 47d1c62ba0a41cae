package dev.pawl.api.http.routes;

import dev.pawl.api.http.LazyReply;
import dev.pawl.api.http.Prefer;
import dev.pawl.api.http.Replies;
import dev.pawl.core.build.BuildView;
import dev.pawl.core.project.ConfiguredView;
import dev.pawl.core.project.ProjectPage;
import dev.pawl.core.project.ProjectService;
import dev.pawl.core.project.ProjectView;
import dev.pawl.core.project.SettingsPatch;
import dev.pawl.domain.project.Wish;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpStatus;
import org.springframework.http.ResponseEntity;
import org.springframework.web.bind.annotation.DeleteMapping;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PatchMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestAttribute;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RequestHeader;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.ResponseStatus;
import org.springframework.web.bind.annotation.RestController;
import tools.jackson.databind.JsonNode;

@RestController
@RequestMapping("/v1/projects")
record ProjectController(ProjectService projects, Replies replies) {

    @GetMapping
    LazyReply<ProjectPage> list(
            @RequestAttribute String tenant,
            @RequestParam(defaultValue = "") String after,
            @RequestParam(defaultValue = "50") int limit) {
        return replies.page(
                tenant,
                limit,
                10,
                (next, rows) ->
                        projects.list(tenant, next.map(JsonNode::asString).orElse(after), rows));
    }

    @GetMapping("/{project}")
    LazyReply<ProjectView> get(@RequestAttribute String tenant, @PathVariable String project) {
        return replies.of(tenant, () -> projects.get(tenant, project));
    }

    @PatchMapping("/{project}")
    CompletableFuture<ResponseEntity<ConfiguredView>> configure(
            @RequestAttribute String tenant,
            @PathVariable String project,
            @RequestBody SettingsPatch patch,
            @RequestHeader(name = "Prefer", required = false) @Nullable String prefer) {
        Prefer wait = Prefer.parse(prefer);
        return projects.configure(tenant, project, patch, wait.limit()).thenApply(configured -> {
            BuildView build = configured.build();
            return (build == null ? ResponseEntity.ok() : wait.status(build.hasEnded())).body(configured);
        });
    }

    @DeleteMapping("/{project}")
    @ResponseStatus(HttpStatus.NO_CONTENT)
    void delete(@RequestAttribute String tenant, @PathVariable String project) {
        projects.delete(tenant, project);
    }

    @PostMapping("/{project}/pause")
    CompletableFuture<ResponseEntity<ProjectView>> pause(
            @RequestAttribute String tenant,
            @PathVariable String project,
            @RequestHeader(name = "Prefer", required = false) @Nullable String prefer) {
        return wish(tenant, project, Wish.PAUSE, prefer);
    }

    @PostMapping("/{project}/resume")
    CompletableFuture<ResponseEntity<ProjectView>> resume(
            @RequestAttribute String tenant,
            @PathVariable String project,
            @RequestHeader(name = "Prefer", required = false) @Nullable String prefer) {
        return wish(tenant, project, Wish.WAKE, prefer);
    }

    @PostMapping("/{project}/stop")
    CompletableFuture<ResponseEntity<ProjectView>> stop(
            @RequestAttribute String tenant,
            @PathVariable String project,
            @RequestHeader(name = "Prefer", required = false) @Nullable String prefer) {
        return wish(tenant, project, Wish.STOP, prefer);
    }

    @PostMapping("/{project}/restart")
    CompletableFuture<ResponseEntity<ProjectView>> restart(
            @RequestAttribute String tenant,
            @PathVariable String project,
            @RequestHeader(name = "Prefer", required = false) @Nullable String prefer) {
        return wish(tenant, project, Wish.RESTART, prefer);
    }

    @PostMapping("/{project}/preview-url")
    ProjectView replacePreviewUrl(@RequestAttribute String tenant, @PathVariable String project) {
        return projects.replacePreviewUrl(tenant, project);
    }

    private CompletableFuture<ResponseEntity<ProjectView>> wish(
            String tenant, String project, Wish wish, @Nullable String prefer) {
        Prefer wait = Prefer.parse(prefer);
        return projects.wish(tenant, project, wish, wait.limit())
                .thenApply(view -> wait.status(view.pending() == null).body(view));
    }
}
