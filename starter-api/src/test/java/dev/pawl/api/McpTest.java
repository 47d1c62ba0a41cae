package dev.pawl.api;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.net.http.HttpRequest.BodyPublishers;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

class McpTest {
    private final Api api = Api.shared();
    private final String project = Api.newProject();
    private final String mcp = project + "/mcp";

    @Test
    void offersTheSameToolsAndResultsAsRest() {
        api.post(project + "/builds", Api.files("a.txt", "café"));
        JsonNode overMcp = api.post(mcp, request("tools/list", "{}")).json().at("/result/tools");
        JsonNode overRest = api.get("/v1/tools").json().path("tools");

        assertThat(overMcp.findValues("inputSchema"))
                .hasSizeGreaterThan(10)
                .isEqualTo(overRest.findValues("inputSchema"));
        assertThat(overMcp.at("/0/inputSchema/required").toString()).isEqualTo("[\"path\"]");
        for (String arguments : List.of("{\"path\": \"a.txt\"}", "{\"path\": \"b.txt\"}", "{\"path\": 1}", "[]")) {
            JsonNode result = api.post(mcp, call("read_file", arguments)).json().path("result");
            JsonNode structured = api.post(mcp + "?structuredContent=true", call("read_file", arguments))
                    .json()
                    .path("result");
            JsonNode expected =
                    api.post(project + "/tools/read_file", arguments).json();
            assertThat(result.has("structuredContent")).isFalse();
            assertThat(structured.path("structuredContent")).isEqualTo(expected);
            assertThat(structured.path("content")).isEqualTo(result.path("content"));
            assertThat(result.at("/content/0/text")).isEqualTo(expected.path("text"));
            assertThat(result.path("isError").asBoolean())
                    .isEqualTo(!expected.path("ok").asBoolean());
        }
    }

    @Test
    void keepsToTheProtocolWithNoSession() {
        Api.Reply initialized = api.post(mcp, request("initialize", """
                {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "test", "version": "1"}}"""));

        assertThat(initialized.at("/result/protocolVersion")).isEqualTo("2025-06-18");
        assertThat(initialized.header("Mcp-Session-Id")).isNull();
        assertThat(api.post(mcp, "{\"jsonrpc\": \"2.0\", \"method\": \"notifications/initialized\"}")
                        .status())
                .isEqualTo(202);
        assertThat(api.post(mcp, request("dance", "{}")).at("/error/code")).isEqualTo("-32601");
        assertThat(api.post(mcp, call("launch", "{}")).at("/error/code")).isEqualTo("-32602");
        assertThat(api.post(mcp, request("tools/call", "{\"name\": {}}")).at("/error/code"))
                .isEqualTo("-32602");
        assertThat(api.get(mcp).status()).isEqualTo(405);
        api.post(mcp, "[]").isProblem(400, "BAD_REQUEST", "JSON-RPC");
        api.post(mcp, request("ping", "{}"), "MCP-Protocol-Version", "1999-01-01")
                .isProblem(400, "BAD_REQUEST", "2025-06-18");
        api.post(mcp, request("ping", "{}"), "Authorization", "Bearer wrong").isProblem(401, "UNAUTHORIZED", "API key");
    }

    @Test
    void moreCallsCanWaitThanTheServerHasThreads() {
        api.post(project + "/builds", Api.files("a.txt", "a"));
        int calls = 220;

        List<CompletableFuture<Api.Reply>> waiting = IntStream.range(0, calls)
                .mapToObj(n -> api.start(
                        "POST",
                        mcp,
                        BodyPublishers.ofString(
                                call("write_file", "{\"path\": \"a.txt\", \"content\": \"" + n + "\"}"))))
                .toList();
        await().atMost(Duration.ofSeconds(25))
                .until(() -> api.workflow(project).project().headVersion() == calls + 1);
        assertThat(waiting).noneMatch(CompletableFuture::isDone);
        api.store().builds().takeNewestQueued(api.workflow(project).project().id());
        api.workflow(project).pass(calls + 1);

        assertThat(waiting)
                .allSatisfy(reply ->
                        assertThat(reply.join().at("/result/content/0/text")).contains("passed its check"));
    }

    @Test
    void aPictureFollowsTheText() {
        String png = "iVBORw0KGgo=";
        String file = "{\"path\": \"a.png\", \"encoding\": \"base64\", \"content\": \"" + png + "\"}";
        api.post(project + "/builds", "{\"files\": [" + file + "]}");

        Api.Reply shown = api.post(mcp, call("show_file", "{\"path\": \"a.png\"}"));

        assertThat(shown.at("/result/content/0/text")).startsWith("a.png: image/png");
        assertThat(shown.at("/result/content/1/type")).isEqualTo("image");
        assertThat(shown.at("/result/content/1/data")).isEqualTo(png);
    }

    private static String call(String tool, String arguments) {
        return request("tools/call", "{\"name\": \"" + tool + "\", \"arguments\": " + arguments + "}");
    }

    private static String request(String method, String params) {
        return "{\"jsonrpc\": \"2.0\", \"id\": 7, \"method\": \"" + method + "\", \"params\": " + params + "}";
    }
}
