package dev.pawl.api.http.routes;

import dev.pawl.api.http.Prefer;
import dev.pawl.api.http.Problem;
import dev.pawl.api.http.Problems;
import dev.pawl.api.http.StrictJson;
import dev.pawl.core.tools.Tool;
import dev.pawl.core.tools.ToolResult;
import dev.pawl.domain.project.ProjectRef;
import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** Runs a tool for REST or for MCP. Every failure becomes a result, since the model is the one who must read it. */
@Component
record ToolCalls(JsonMapper json) {
    /** MCP clients give up after a minute. */
    private static final Duration USUAL_WAIT = Duration.ofSeconds(50);

    static Tool.Caller caller(String tenant, String project, @Nullable String prefer, @Nullable String idempotencyKey) {
        return new Tool.Caller(
                tenant,
                ProjectRef.checkName(project),
                Instant.now().plus(Prefer.parse(prefer, USUAL_WAIT).limit()),
                idempotencyKey);
    }

    CompletableFuture<ToolResult> run(Tool<?> tool, Tool.Caller caller, @Nullable JsonNode arguments) {
        try {
            return call(tool, caller, arguments == null || arguments.isNull() ? json.createObjectNode() : arguments)
                    .exceptionally(failure -> refused(Problems.explain(failure)));
        } catch (JacksonException e) {
            return CompletableFuture.completedFuture(refused(StrictJson.explain(e)));
        } catch (RuntimeException e) {
            return CompletableFuture.completedFuture(refused(Problems.explain(e)));
        }
    }

    private <A extends Record> CompletableFuture<ToolResult> call(
            Tool<A> tool, Tool.Caller caller, JsonNode arguments) {
        return tool.call(caller, json.treeToValue(arguments, tool.arguments()));
    }

    private static ToolResult refused(Problem problem) {
        return ToolResult.refused(problem.code(), problem.detail());
    }
}
