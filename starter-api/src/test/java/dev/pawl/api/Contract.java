package dev.pawl.api;

import static org.assertj.core.api.Assertions.assertThat;

import com.networknt.schema.Schema;
import com.networknt.schema.SchemaRegistry;
import com.networknt.schema.SpecificationVersion;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.springframework.util.AntPathMatcher;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Holds replies to the OpenAPI document. {@link Api} passes it every reply of every test. */
final class Contract {
    private static final int LARGEST_CHECKED = 1 << 20;

    private final SchemaRegistry registry = SchemaRegistry.withDefaultDialect(SpecificationVersion.DRAFT_2020_12);
    private final Map<JsonNode, Schema> compiled = new ConcurrentHashMap<>();
    private final JsonNode document;
    private final JsonNode closedComponents;

    Contract(JsonNode document) {
        this.document = document;
        // The document leaves replies open. Closed, they also catch a field that it lacks.
        closedComponents = document.path("components").deepCopy();
        closedComponents.path("schemas").forEach(schema -> {
            if (schema.has("properties")) {
                ((ObjectNode) schema).put("additionalProperties", false);
            }
        });
    }

    JsonNode document() {
        return document;
    }

    void check(String method, String target, Api.Reply reply) {
        JsonNode replies = repliesOf(method, target.replaceFirst("\\?.*", ""));
        if (replies == null || reply.status() == 304) {
            return;
        }
        String call = method + " " + target + " gave " + reply.status();
        String status = String.valueOf(reply.status());
        assertThat(replies.has(status) || reply.status() >= 400)
                .as("%s, which prose.yaml lacks", call)
                .isTrue();
        JsonNode content =
                replies.path(replies.has(status) ? status : "default").path("content");
        if (content.isEmpty()) {
            assertThat(reply.body()).as(call).isEmpty();
        } else if (!content.has("*/*")) {
            String type = reply.header("Content-Type").replaceFirst(";.*", "");
            assertThat(content.propertyNames()).as(call).contains(type);
            if (type.endsWith("json") && reply.body().length <= LARGEST_CHECKED) {
                assertFits(content.path(type).path("schema"), reply.json(), call);
            }
        }
    }

    void assertFits(JsonNode schema, JsonNode value, String what) {
        assertThat(schema.isObject()).as("%s has a schema", what).isTrue();
        Schema ready = compiled.computeIfAbsent(
                schema,
                given -> registry.getSchema(((ObjectNode) given.deepCopy()).set("components", closedComponents)));
        synchronized (this) {
            assertThat(ready.validate(value)).as("%s: %s", what, value).isEmpty();
        }
    }

    private JsonNode repliesOf(String method, String path) {
        AntPathMatcher matcher = new AntPathMatcher();
        return document.path("paths").properties().stream()
                .filter(route -> matcher.match(route.getKey().replace("{path}", "*/**"), path))
                .map(route ->
                        route.getValue().path(method.toLowerCase(Locale.ROOT)).path("responses"))
                .filter(JsonNode::isObject)
                .findFirst()
                .orElse(null);
    }
}
