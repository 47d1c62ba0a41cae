package dev.pawl.api.http.routes;

import dev.pawl.api.http.HttpRefusal;
import dev.pawl.api.http.LazyReply;
import dev.pawl.api.http.Replies;
import dev.pawl.core.memory.Lazy;
import dev.pawl.core.tools.Tool;
import dev.pawl.core.tools.ToolResult;
import dev.pawl.core.tools.Toolbox;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpStatus;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestAttribute;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RequestHeader;
import org.springframework.web.bind.annotation.RestController;
import tools.jackson.databind.JsonNode;

@RestController
record ToolController(Toolbox toolbox, ToolCalls calls, Replies replies) {
    record Description(String name, String description, boolean readOnly, Map<String, Object> inputSchema) {}

    record Catalog(String instructions, List<Description> tools) {}

    @GetMapping("/v1/tools")
    Catalog list() {
        return new Catalog(
                Toolbox.INSTRUCTIONS,
                toolbox.all().stream()
                        .map(tool -> new Description(
                                tool.name(),
                                tool.description(),
                                tool.effect() == Tool.Effect.READS,
                                tool.inputSchema()))
                        .toList());
    }

    @PostMapping("/v1/projects/{project}/tools/{name}")
    CompletableFuture<LazyReply<ToolResult>> call(
            @RequestAttribute String tenant,
            @PathVariable String project,
            @PathVariable String name,
            @RequestBody(required = false) @Nullable JsonNode arguments,
            @RequestHeader(name = "Prefer", required = false) @Nullable String prefer,
            @RequestHeader(name = "Idempotency-Key", required = false) @Nullable String key) {
        Tool<?> tool = toolbox.named(name)
                .orElseThrow(() ->
                        new HttpRefusal(HttpStatus.NOT_FOUND, "There is no such tool. GET /v1/tools lists them."));
        return calls.run(tool, ToolCalls.caller(tenant, project, prefer, key), arguments)
                .thenApply(result -> replies.of(tenant, new Lazy<>(result.heapBytes(), () -> result)));
    }
}
