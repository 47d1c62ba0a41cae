package dev.pawl.api.http.routes;

import static java.util.Objects.requireNonNull;

import dev.pawl.core.memory.Lazy;
import dev.pawl.core.tools.Tool;
import dev.pawl.core.tools.ToolResult;
import dev.pawl.core.tools.Toolbox;
import io.modelcontextprotocol.common.McpTransportContext;
import io.modelcontextprotocol.json.jackson3.JacksonMcpJsonMapper;
import io.modelcontextprotocol.server.McpServer;
import io.modelcontextprotocol.server.McpStatelessServerFeatures.AsyncToolSpecification;
import io.modelcontextprotocol.server.McpStatelessServerHandler;
import io.modelcontextprotocol.spec.McpSchema;
import io.modelcontextprotocol.spec.McpStatelessServerTransport;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;
import reactor.core.publisher.Mono;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ObjectNode;

/**
 * The tools as a stateless MCP server. It is its own transport, since the SDK's servlet blocks a thread for as long as
 * a call waits.
 */
@Component
final class McpTools implements McpStatelessServerTransport {
    private static final String CALL = "call";

    /**
     * What travels beside the SDK's request and result.
     *
     * @param arguments are taken out once, so that they are not in memory during a wait
     * @param image joins the result only as that is sent
     */
    private record Call(
            Tool.Caller caller,
            boolean structured,
            AtomicReference<@Nullable JsonNode> arguments,
            AtomicReference<ToolResult.@Nullable Image> image) {}

    private final ToolCalls calls;
    private @Nullable McpStatelessServerHandler handler;

    McpTools(Toolbox toolbox, ToolCalls calls) {
        this.calls = calls;
        McpServer.async(this)
                .serverInfo(
                        "pawl",
                        Objects.requireNonNullElse(McpTools.class.getPackage().getImplementationVersion(), "dev"))
                .instructions(Toolbox.INSTRUCTIONS)
                .capabilities(
                        McpSchema.ServerCapabilities.builder().tools(false).build())
                .jsonMapper(new JacksonMcpJsonMapper(JsonMapper.shared()))
                // The tools check their arguments themselves, in the same words as over REST.
                .validateToolInputs(false)
                .tools(toolbox.all().stream().map(this::specification).toList())
                .build();
    }

    /** @param structured whether to add structured content, for which some clients drop the text and the image */
    CompletableFuture<Lazy<McpSchema.JSONRPCResponse>> answer(
            Tool.Caller caller, boolean structured, Object id, String method, ObjectNode params) {
        Call call = new Call(
                caller, structured, new AtomicReference<>(params.remove("arguments")), new AtomicReference<>());
        if (method.equals(McpSchema.METHOD_TOOLS_CALL)) {
            // The rest is of no use, and could be large.
            params.retain("name");
        }
        McpSchema.JSONRPCRequest request =
                new McpSchema.JSONRPCRequest(method, id, JsonMapper.shared().treeToValue(params, Map.class));
        return Mono.defer(() ->
                        requireNonNull(handler).handleRequest(McpTransportContext.create(Map.of(CALL, call)), request))
                .onErrorReturn(error(id, McpSchema.ErrorCodes.INVALID_PARAMS, "The params do not fit the method."))
                .map(response -> withImage(response, call.image().get()))
                .toFuture();
    }

    private static Lazy<McpSchema.JSONRPCResponse> withImage(
            McpSchema.JSONRPCResponse response, ToolResult.@Nullable Image image) {
        if (image == null || !(response.result() instanceof McpSchema.CallToolResult result)) {
            return new Lazy<>(0, () -> response);
        }
        return new Lazy<>(image.data().heapBytes(), () -> {
            List<McpSchema.Content> content = new ArrayList<>(result.content());
            content.add(McpSchema.ImageContent.builder(
                            Base64.getEncoder().encodeToString(image.data().get()), image.mediaType())
                    .build());
            return McpSchema.JSONRPCResponse.result(
                    response.id(),
                    new McpSchema.CallToolResult(content, result.isError(), result.structuredContent(), result.meta()));
        });
    }

    static McpSchema.JSONRPCResponse error(Object id, int code, String message) {
        return McpSchema.JSONRPCResponse.error(id, new McpSchema.JSONRPCResponse.JSONRPCError(code, message));
    }

    @Override
    public void setMcpHandler(McpStatelessServerHandler handler) {
        this.handler = handler;
    }

    @Override
    public Mono<Void> closeGracefully() {
        return Mono.empty();
    }

    private AsyncToolSpecification specification(Tool<?> tool) {
        boolean reachesOut = tool.effect() == Tool.Effect.REACHES_OUT;
        McpSchema.Tool described = McpSchema.Tool.builder(tool.name(), tool.inputSchema())
                .description(tool.description())
                .annotations(McpSchema.ToolAnnotations.builder()
                        .readOnlyHint(tool.effect() == Tool.Effect.READS)
                        .destructiveHint(reachesOut || tool.effect() == Tool.Effect.DESTROYS)
                        .openWorldHint(reachesOut)
                        .build())
                .build();
        return new AsyncToolSpecification(described, (context, request) -> {
            Call call = (Call) context.get(CALL);
            return Mono.fromFuture(
                            calls.run(tool, call.caller(), call.arguments().getAndSet(null)))
                    .map(result -> result(result, call));
        });
    }

    private static McpSchema.CallToolResult result(ToolResult result, Call call) {
        McpSchema.CallToolResult.Builder built =
                McpSchema.CallToolResult.builder().isError(!result.ok()).addTextContent(result.text());
        if (call.structured()) {
            built.structuredContent(result.withImage(null));
        }
        call.image().set(result.image());
        return built.build();
    }
}
