package dev.pawl.api;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pawl.core.tools.Tool;
import dev.pawl.core.tools.Toolbox;
import dev.pawl.domain.Hashes;
import java.io.IOException;
import java.io.InputStream;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.springframework.web.bind.annotation.RequestMethod;
import org.springframework.web.servlet.function.RouterFunction;
import org.springframework.web.servlet.handler.AbstractUrlHandlerMapping;
import org.springframework.web.servlet.mvc.method.RequestMappingInfoHandlerMapping;
import org.springframework.web.servlet.resource.ResourceHttpRequestHandler;

/**
 * Calls every route that Spring has, and every tool over REST and MCP, as somebody who should get nothing. The owner
 * then makes the same call, which shows that it was a good one: a new route that needs a body must get a sample here.
 */
class EveryRouteTest {
    private static final String PROJECT = "/v1/projects/{project}";

    /** The routes that take no key. None may tell anything of a tenant. */
    private static final Set<String> PUBLIC = Set.of(
            "GET /health",
            "GET /openapi.json",
            "GET /docs",
            "GET /docs/",
            "GET /docs/docs.js",
            "GET /docs/swagger-ui-bundle.js",
            "GET /docs/swagger-ui.css");

    private static final Set<String> OPEN_TO_TOKENS =
            Set.of("GET " + PROJECT + "/events", "GET " + PROJECT + "/commands/{id}/events");

    private static final Map<String, String> BODIES = Map.of(
            "POST /v1/webhooks",
            Owner.WEBHOOK,
            "POST /v1/keys",
            "{\"tenant\": \"{tenant}\"}",
            "POST " + PROJECT + "/builds",
            Api.files("b.txt", "b"),
            "POST " + PROJECT + "/restore",
            "{\"version\": 1}",
            "POST " + PROJECT + "/data/restore",
            "{\"save\": 1}",
            "POST " + PROJECT + "/commands",
            "{\"command\": \"true\"}",
            "POST " + PROJECT + "/imports",
            "{\"project\": \"{project}\"}",
            "POST " + PROJECT + "/imports/archive",
            Owner.ZIP,
            "PATCH " + PROJECT,
            "{\"env\": {\"A\": \"b\"}}",
            "PUT /v1/tenants/{tenant}/limits",
            "{\"sandboxes\": 1}");

    private static final Map<String, String> ARGUMENTS = Map.ofEntries(
            Map.entry("read_file", "{\"path\": \"a.txt\"}"),
            Map.entry("show_file", "{\"path\": \"a.txt\"}"),
            Map.entry("grep", "{\"pattern\": \".\"}"),
            Map.entry("write_file", "{\"path\": \"a.txt\", \"content\": \"b\"}"),
            Map.entry("edit_file", "{\"path\": \"a.txt\", \"oldText\": \"private\", \"newText\": \"b\"}"),
            Map.entry("apply_changes", Api.files("b.txt", "b")),
            Map.entry("restore", "{\"version\": 1}"),
            Map.entry("restore_data", "{\"save\": 1}"),
            Map.entry("import_project", "{\"archive\": \"" + Owner.ZIP_IN_BASE64 + "\"}"),
            Map.entry("run_command", "{\"command\": \"true\"}"),
            Map.entry("command_status", "{\"id\": 1}"));

    private final Api api = Api.shared();

    record Call(String route, String path, String body) {
        String method() {
            return route.split(" ")[0];
        }

        @Override
        public String toString() {
            return method() + " " + path + (route.endsWith("/mcp") ? " " + body : "");
        }
    }

    record Answer(int status, String text) {}

    static Stream<String> routes() {
        return Api.shared().beans(RequestMappingInfoHandlerMapping.class).stream()
                .flatMap(mapping -> mapping.getHandlerMethods().keySet().stream())
                .flatMap(info -> {
                    Set<RequestMethod> methods = info.getMethodsCondition().getMethods();
                    return (methods.isEmpty() ? Stream.of(RequestMethod.values()) : methods.stream())
                            .flatMap(method -> info.getPatternValues().stream().map(path -> method + " " + path));
                })
                .sorted();
    }

    static Stream<Call> calls() {
        return routes().filter(route -> !PUBLIC.contains(route)).flatMap(route -> {
            String path = route.split(" ")[1];
            if (path.endsWith("/tools/{name}")) {
                return eachTool(tool -> new Call(route, path.replace("{name}", tool), arguments(tool)));
            }
            if (path.endsWith("/mcp")) {
                return eachTool(tool -> new Call(route, path, """
                        {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": {"name": "%s", "arguments": %s}}""".formatted(tool, arguments(tool))));
            }
            return Stream.of(new Call(route, path, BODIES.getOrDefault(route, route.startsWith("GET") ? "" : "{}")));
        });
    }

    private static Stream<Call> eachTool(Function<String, Call> call) {
        return Api.shared().bean(Toolbox.class).all().stream().map(Tool::name).map(call);
    }

    private static String arguments(String tool) {
        return ARGUMENTS.getOrDefault(tool, "{}");
    }

    @ParameterizedTest
    @MethodSource("calls")
    void onlyTheOwnerGetsOrChangesAnything(Call call) throws Exception {
        Owner owner = new Owner(api);
        List<String> before = owner.rows();

        assertThat(send(call, owner, "").status()).as("no key").isEqualTo(401);
        assertThat(send(call, owner, owner.revokedKey).status())
                .as("a revoked key")
                .isEqualTo(401);
        assertThat(send(call, owner, owner.token).status())
                .as("the project's token")
                .isEqualTo(OPEN_TO_TOKENS.contains(call.route()) ? 200 : 403);
        if (OPEN_TO_TOKENS.contains(call.route())) {
            assertThat(send(call, owner, new Owner(api).token).status())
                    .as("another tenant's token")
                    .isEqualTo(403);
        }
        if (!call.path().matches("/v1/(keys|tenants).*")) {
            assertThat(send(call, owner, Api.OPERATOR_KEY).status())
                    .as("the operator's key")
                    .isEqualTo(403);
        }
        Answer toStranger = send(call, owner, newTenantsKey());
        assertThat(toStranger.text()).as("another tenant's key").doesNotContain(owner.secrets());
        if (call.path().contains("{")
                && toStranger.status() < 300
                && !toStranger.text().contains("PROJECT_NOT_FOUND")) {
            assertThat(call.method())
                    .as("only a call that makes the stranger's own project")
                    .isIn("POST", "PUT", "PATCH");
            assertThat(call.path()).startsWith(PROJECT);
        }
        assertThat(owner.rows()).as("what the owner has").isEqualTo(before);

        boolean operatorsOnly = call.route().startsWith("PUT /v1/tenants");
        Answer toOwner = send(call, owner, operatorsOnly ? Api.OPERATOR_KEY : owner.key);
        assertThat(toOwner.status()).as(toOwner.text()).isIn(200, 201, 202, 204, 409);
        assertThat(toOwner.text()).doesNotContain("_NOT_FOUND", "\"INVALID_", "UNKNOWN_FIELD", Owner.ENV_VALUE);
    }

    @Test
    void thePublicRoutesExistAndTellNothingOfATenant() throws IOException, InterruptedException, SQLException {
        Owner owner = new Owner(api);
        assertThat(routes()).containsAll(PUBLIC).containsAll(BODIES.keySet());
        for (String route : PUBLIC) {
            assertThat(send(new Call(route, route.split(" ")[1], ""), owner, "").text())
                    .doesNotContain(owner.secrets())
                    .doesNotContain(owner.tenant);
        }
        assertThat(String.join("", owner.rows())).contains(Owner.CONTENT).doesNotContain(Owner.ENV_VALUE, owner.key);
    }

    /** Spring can also route in two ways that {@link #routes} does not see. */
    @Test
    void allElseThatIsServedIsStatic() throws IOException, InterruptedException {
        assertThat(api.beans(AbstractUrlHandlerMapping.class))
                .flatMap(mapping -> List.copyOf(mapping.getHandlerMap().values()))
                .isNotEmpty()
                .hasOnlyElementsOfType(ResourceHttpRequestHandler.class);
        assertThat(api.beans(RouterFunction.class).stream()
                        .flatMap(router -> router.toString().lines())
                        .map(line -> line.split(" -> ")[0].strip()))
                .containsExactly("(GET && /)", "(HEAD && /)");
        Owner owner = new Owner(api);
        assertThat(send(new Call("GET /", "/", ""), owner, "").text())
                .doesNotContain(owner.secrets())
                .doesNotContain(Api.KEY, Api.OPERATOR_KEY);
    }

    private String newTenantsKey() {
        return api.store().tenants().issueKey(Hashes.randomToken(), "").secret();
    }

    private Answer send(Call call, Owner owner, String secret) throws IOException, InterruptedException {
        HttpRequest request = api.request(owner.fill(call.path()))
                .method(call.method(), BodyPublishers.ofString(owner.fill(call.body()), ISO_8859_1))
                .setHeader("Authorization", secret.isEmpty() ? "" : "Bearer " + secret)
                .header("Prefer", "wait=0")
                .build();
        HttpResponse<InputStream> reply = Api.HTTP.send(request, BodyHandlers.ofInputStream());
        try (InputStream body = reply.body()) {
            boolean endless =
                    reply.headers().firstValue("Content-Type").orElse("").startsWith("text/event-stream");
            return new Answer(reply.statusCode(), endless ? "" : new String(body.readAllBytes(), ISO_8859_1));
        }
    }
}
