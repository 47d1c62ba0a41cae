package dev.pawl.api.http.routes;

import dev.pawl.api.http.HttpRefusal;
import dev.pawl.api.http.LazyReply;
import dev.pawl.api.http.Replies;
import dev.pawl.core.tools.Tool;
import dev.pawl.domain.Limits;
import io.modelcontextprotocol.spec.McpSchema;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpStatus;
import org.springframework.http.ResponseEntity;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestAttribute;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RequestHeader;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ObjectNode;

/**
 * MCP's streamable HTTP with no sessions, so that any node can answer any request. A GET gets a 405, which tells a
 * client that there is no stream to listen to. A page in a browser has no key, so Origin needs no check.
 */
@RestController
record McpController(McpTools server, Replies replies) {
    private static final int MAX_NAME_CHARS = 1024;

    @PostMapping("/v1/projects/{project}/mcp")
    CompletableFuture<ResponseEntity<LazyReply<McpSchema.JSONRPCResponse>>> post(
            @RequestAttribute String tenant,
            @PathVariable String project,
            @RequestParam(defaultValue = "false") boolean structuredContent,
            @RequestBody JsonNode message,
            @RequestHeader(name = "MCP-Protocol-Version", required = false) @Nullable String protocol,
            @RequestHeader(name = "Prefer", required = false) @Nullable String prefer) {
        JsonNode id = message.path("id");
        JsonNode method = message.path("method");
        if (!message.path("jsonrpc").asString("").equals(McpSchema.JSONRPC_VERSION)
                || !method.isString()
                || !(id.isMissingNode() || id.isString() || (id.isIntegralNumber() && id.canConvertToLong()))) {
            throw new HttpRefusal(HttpStatus.BAD_REQUEST, "The body must be one JSON-RPC 2.0 request or notification.");
        }
        // The reply may repeat each of them, long after the body has given back its room.
        for (JsonNode name : List.of(id, method, message.at("/params/name"))) {
            Limits.check(
                    name.asString("").length(), MAX_NAME_CHARS, "The length of the id, the method or the tool's name");
        }
        // A client of a later version takes this as its cue to negotiate with initialize.
        if (protocol != null
                && !server.protocolVersions().contains(protocol)
                && !method.asString().equals(McpSchema.METHOD_INITIALIZE)) {
            throw new HttpRefusal(
                    HttpStatus.BAD_REQUEST, "MCP-Protocol-Version must be one of " + server.protocolVersions() + ".");
        }
        // An MCP client sends the same headers with every call, so a key could not tell two calls apart.
        Tool.Caller caller = ToolCalls.caller(tenant, project, prefer, null);
        if (id.isMissingNode()) {
            return CompletableFuture.completedFuture(ResponseEntity.accepted().build());
        }
        ObjectNode params = message.path("params") instanceof ObjectNode given
                ? given
                : JsonMapper.shared().createObjectNode();
        return server.answer(
                        caller,
                        structuredContent,
                        id.isString() ? id.asString() : id.numberValue(),
                        method.asString(),
                        params)
                .thenApply(response -> ResponseEntity.ok(replies.of(tenant, response)));
    }
}
