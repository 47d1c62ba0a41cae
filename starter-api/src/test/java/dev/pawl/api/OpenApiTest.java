package dev.pawl.api;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.pawl.core.tools.Toolbox;
import dev.pawl.domain.WireNames;
import dev.pawl.domain.build.BuildError;
import dev.pawl.domain.build.ErrorCode;
import dev.pawl.domain.build.Step;
import dev.pawl.domain.project.VisitorError;
import dev.pawl.domain.webhook.WebhookEvent;
import dev.pawl.store.project.Event;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;
import org.springframework.web.servlet.mvc.method.annotation.RequestMappingHandlerMapping;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ObjectNode;

class OpenApiTest {
    private final Api api = Api.shared();
    private final Contract contract = api.contract();
    private final JsonNode document = contract.document();

    private Map<String, JsonNode> operations(String section) {
        Map<String, JsonNode> all = new TreeMap<>();
        document.path(section)
                .forEachEntry((path, methods) -> methods.forEachEntry(
                        (method, operation) -> all.put(method.toUpperCase(Locale.ROOT) + " " + path, operation)));
        return all;
    }

    @Test
    void hasEachRouteToolAndWebhookAndNoOther() {
        List<String> routes = new ArrayList<>();
        api.bean(RequestMappingHandlerMapping.class)
                .getHandlerMethods()
                .keySet()
                .forEach(route -> route.getPatternValues().stream()
                        .filter(path -> path.startsWith("/v") || path.startsWith("/health"))
                        .forEach(path -> route.getMethodsCondition()
                                .getMethods()
                                .forEach(method -> routes.add(method + " " + path.replace("*", "")))));
        api.bean(Toolbox.class).all().forEach(tool -> routes.add("POST /v1/projects/{project}/tools/" + tool.name()));

        assertThat(operations("paths").keySet()).containsExactlyInAnyOrderElementsOf(routes);
        assertThat(document.path("webhooks").propertyNames())
                .containsExactlyInAnyOrderElementsOf(Arrays.stream(WebhookEvent.values())
                        .map(WebhookEvent::type)
                        .toList());
    }

    @Test
    void eachOperationAndParameterHasItsProse() {
        Map<String, JsonNode> all = operations("paths");
        all.putAll(operations("webhooks"));

        all.forEach((name, operation) -> {
            assertThat(operation.propertyNames())
                    .as("%s in prose.yaml", name)
                    .contains("operationId", "summary", "tags");
            operation
                    .path("parameters")
                    .forEach(parameter -> assertThat(
                                    parameter.path("description").asString())
                            .as("%s of %s in prose.yaml", parameter.path("name"), name)
                            .isNotEmpty());
        });
        assertThat(all.values())
                .extracting(operation -> operation.path("operationId"))
                .doesNotHaveDuplicates();
    }

    @Test
    void theProseDescribesOnlyWhatExistsAndItsExamplesFit() {
        document.at("/components/schemas").forEachEntry((name, schema) -> {
            assertThat(schema.has("type")).as("a record named %s", name).isTrue();
            schema.path("properties")
                    .forEachEntry((field, value) -> assertThat(value.has("type")
                                    || value.has("$ref")
                                    || value.has("anyOf")
                                    || (name + field).equals("ToolResultdata"))
                            .as("a field %s.%s", name, field)
                            .isTrue());
            schema.path("examples").forEach(example -> contract.assertFits(schema, example, "the example of " + name));
        });
        assertThat(document.findValues("$ref"))
                .allMatch(ref -> document.at(ref.asString().substring(1)).isObject());
    }

    @Test
    void aReplyThatStraysIsCaught() {
        JsonNode schema = document.at(
                "/paths/~1v1~1projects~1{project}~1builds/post/responses/200/content/application~1json/schema");
        ObjectNode build = (ObjectNode) document.at("/components/schemas/Build/examples/0");

        contract.assertFits(schema, build, "the example");
        for (JsonNode stray : List.<JsonNode>of(
                build.deepCopy().put("status", "done"),
                build.deepCopy().putNull("previewUrl"),
                build.deepCopy().put("extra", 1),
                build.deepCopy().without("error"))) {
            assertThatThrownBy(() -> contract.assertFits(schema, stray, "a stray"))
                    .isInstanceOf(AssertionError.class);
        }
    }

    @Test
    void realEventsWebhooksAndWorkspaceRepliesFit() {
        String webhook = "/v1/webhooks/"
                + api.post("/v1/webhooks", "{\"url\": \"https://receiver.test\"}")
                        .at("/webhook/id");
        String project = Api.newProject();
        api.post(project + "/builds", Api.files("index.html", "1"));
        Workflow workflow = api.workflow(project);
        String id = workflow.project().id();
        api.store().builds().begin(id, 1);
        api.store().progress().beginStep(id, 1, Step.Name.INSTALL);
        api.store().events().log(id, 1, Event.LogSource.INSTALL, List.of("added 1 package"));
        workflow.fail(1, BuildError.of(ErrorCode.START_TIMEOUT).at("index.html", 1));
        api.post(project + "/preview-url", "");
        api.post(project + "/commands", "{\"command\": \"true\"}");
        api.post(project + "/commands/1/cancel", "");
        api.call("PUT", project + "/attachments/a.txt", "a");
        api.call("PATCH", project, "{\"services\": [{\"name\": \"s\", \"command\": \"serve\", \"port\": 6060}]}");
        api.post(webhook + "/test", "");
        api.store()
                .visitorErrors()
                .add(id, new VisitorError(1, "Error: no", "a.js", 2, "/", 1, Instant.now(), Instant.now()));
        for (String path : List.of(
                "",
                "/commands",
                "/commands/1",
                "/attachments",
                "/artifacts",
                "/logs",
                "/visitor-errors",
                "/builds/1/diagnostics")) {
            assertThat(api.get(project + path).status()).isEqualTo(200);
        }
        JsonNode deliveries = api.get(webhook + "/deliveries").json().path("deliveries");
        api.call("DELETE", webhook, "");

        JsonNode events = document.at(
                "/paths/~1v1~1projects~1{project}~1events/get/responses/200/content/text~1event-stream/x-events");
        assertThat(api.store().events().after(id, 0, null, null, 100))
                .allSatisfy(event -> contract.assertFits(
                        events.path(WireNames.name(event.type())),
                        JsonMapper.shared().readTree(event.data()),
                        "an event"))
                .extracting(event -> WireNames.name(event.type()))
                .containsAll(events.propertyNames());
        assertThat(deliveries)
                .allSatisfy(delivery -> contract.assertFits(
                        document.at("/webhooks/" + delivery.path("type").asString()
                                + "/post/requestBody/content/application~1json/schema"),
                        delivery.path("payload"),
                        "a webhook"))
                .extracting(delivery -> delivery.path("type").asString())
                .contains("build.failed", "project.stopped", "project.notice", "command.ended", "webhook.test");
    }
}
