package dev.pawl.api.openapi;

import dev.pawl.core.Resources;
import dev.pawl.core.Schemas;
import dev.pawl.core.tools.Tool;
import dev.pawl.domain.webhook.WebhookEvent;
import dev.pawl.store.project.Event;
import dev.pawl.store.webhook.WebhookPayload;
import java.io.ByteArrayInputStream;
import java.io.InputStream;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import org.springframework.web.bind.annotation.RequestMethod;
import org.springframework.web.method.HandlerMethod;
import org.springframework.web.servlet.mvc.method.RequestMappingInfo;
import org.yaml.snakeyaml.LoaderOptions;
import org.yaml.snakeyaml.Yaml;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ObjectNode;

/** Puts the document together: the prose, then each route, tool, webhook and event that the code has. */
public final class OpenApiDocument {
    private static final String TOOLS = "/v1/projects/{project}/tools/";

    private final ObjectNode document = prose();
    private final ObjectNode paths = document.withObjectProperty("paths");
    private final JsonNode shared = document.remove("x-shared");
    private final Components components = new Components();

    private OpenApiDocument() {}

    public static JsonNode of(Map<RequestMappingInfo, HandlerMethod> routes, List<Tool<?>> tools) {
        OpenApiDocument api = new OpenApiDocument();
        routes.forEach(api::addRoute);
        tools.forEach(api::addTool);
        for (WebhookEvent event : WebhookEvent.values()) {
            api.addWebhook(event);
        }
        for (Event.Type type : Event.Type.values()) {
            api.components.schema(type.data(), Schemas.Use.REPLY);
        }
        ObjectNode schemas = api.components.all();
        overlay(schemas, api.document.at("/components/schemas"));
        api.document.withObjectProperty("components").set("schemas", schemas);
        return api.document;
    }

    private void addRoute(RequestMappingInfo route, HandlerMethod handler) {
        Operations operations = new Operations(components, shared.path("parameters"));
        for (String pattern : route.getPatternValues()) {
            if (pattern.startsWith("/v1/") || pattern.equals("/health")) {
                ObjectNode path = paths.withObjectProperty(pattern.replace("{*", "{"));
                for (RequestMethod method : route.getMethodsCondition().getMethods()) {
                    operations.describe(path.withObjectProperty(method.name().toLowerCase(Locale.ROOT)), handler);
                }
            }
        }
    }

    /** The call of any tool, with this one's name and arguments filled in. */
    private void addTool(Tool<?> tool) {
        ObjectNode call = paths.withObjectProperty(TOOLS + "{name}")
                .withObjectProperty("post")
                .deepCopy();
        call.put("operationId", camelCase("tool_" + tool.name()))
                .put("summary", tool.name())
                .put("description", tool.description())
                .withArrayProperty("parameters")
                .removeIf(parameter -> parameter.path("name").asString().equals("name"));
        Operations.content(call.putObject("requestBody").put("required", true), "application/json")
                .set("schema", JsonMapper.shared().valueToTree(tool.inputSchema()));
        paths.putObject(TOOLS + tool.name()).set("post", call);
    }

    private void addWebhook(WebhookEvent event) {
        ObjectNode post = document.withObjectProperty("webhooks")
                .withObjectProperty(event.type())
                .withObjectProperty("post")
                .put("operationId", camelCase("on_" + event.name()));
        overlay(post, shared.path("webhook"));
        ObjectNode body = Operations.content(post.putObject("requestBody").put("required", true), "application/json")
                .putObject("schema");
        body.setAll(
                (ObjectNode) JsonMapper.shared().valueToTree(Schemas.inline(WebhookPayload.class, Schemas.Use.REPLY)));
        ObjectNode fields = body.withObjectProperty("properties");
        fields.withObjectProperty("type").put("const", event.type());
        fields.set("data", components.schema(WebhookPayload.dataOf(event), Schemas.Use.REPLY));
    }

    private static void overlay(ObjectNode target, JsonNode additions) {
        additions.forEachEntry((name, value) -> {
            if (value.isObject() && target.get(name) instanceof ObjectNode known) {
                overlay(known, value);
            } else {
                target.set(name, value.deepCopy());
            }
        });
    }

    private static String camelCase(String snakeCase) {
        return Pattern.compile("_(.)")
                .matcher(snakeCase.toLowerCase(Locale.ROOT))
                .replaceAll(letter -> letter.group(1).toUpperCase(Locale.ROOT));
    }

    private static ObjectNode prose() {
        LoaderOptions options = new LoaderOptions();
        options.setMaxAliasesForCollections(Integer.MAX_VALUE);
        options.setAllowDuplicateKeys(false);
        InputStream yaml = new ByteArrayInputStream(Resources.read(OpenApiDocument.class, "prose.yaml"));
        return JsonMapper.shared().valueToTree(new Yaml(options).<Object>load(yaml));
    }
}
