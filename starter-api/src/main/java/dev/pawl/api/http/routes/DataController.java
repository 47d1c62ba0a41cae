package dev.pawl.api.http.routes;

import dev.pawl.api.http.ApiRequest;
import dev.pawl.api.http.Prefer;
import dev.pawl.core.data.DataService;
import dev.pawl.core.data.DataService.Address;
import dev.pawl.core.data.DataView;
import dev.pawl.core.memory.Content;
import dev.pawl.core.project.ProjectView;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import org.springframework.core.io.Resource;
import org.springframework.http.HttpStatus;
import org.springframework.http.MediaType;
import org.springframework.http.ResponseEntity;
import org.springframework.web.bind.annotation.DeleteMapping;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestAttribute;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RequestHeader;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.ResponseStatus;
import org.springframework.web.bind.annotation.RestController;

@RestController
@RequestMapping("/v1/projects/{project}/data")
record DataController(DataService data) {
    @GetMapping
    DataView list(
            @RequestAttribute String tenant,
            @PathVariable String project,
            @RequestParam(required = false) @Nullable String sandbox,
            @RequestParam(required = false) @Nullable Integer save,
            ApiRequest request) {
        return request.keep(data.list(new Address(tenant, project, sandbox, save)));
    }

    @GetMapping("/{*path}")
    ResponseEntity<Resource> read(
            @RequestAttribute String tenant,
            @PathVariable String project,
            @RequestParam(required = false) @Nullable String sandbox,
            @RequestParam(required = false) @Nullable Integer save,
            @PathVariable String path,
            ApiRequest request) {
        Content content = data.read(new Address(tenant, project, sandbox, save), path.replaceFirst("^/", ""));
        return FileController.inert(MediaType.APPLICATION_OCTET_STREAM)
                .contentLength(content.size())
                .body(request.send(content));
    }

    record Restore(@Nullable Integer save) {}

    @PostMapping("/restore")
    CompletableFuture<ResponseEntity<ProjectView>> restore(
            @RequestAttribute String tenant,
            @PathVariable String project,
            @RequestHeader(name = "Prefer", required = false) @Nullable String prefer,
            @RequestBody Restore restore) {
        Prefer wait = Prefer.parse(prefer);
        return data.restore(tenant, project, restore.save(), wait.limit())
                .thenApply(view -> wait.status(view.pending() == null).body(view));
    }

    @DeleteMapping
    @ResponseStatus(HttpStatus.NO_CONTENT)
    void reset(
            @RequestAttribute String tenant,
            @PathVariable String project,
            @RequestParam(required = false) @Nullable String sandbox) {
        data.reset(new Address(tenant, project, sandbox, null));
    }
}
