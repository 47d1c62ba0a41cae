package dev.pawl.api.openapi;

import dev.pawl.core.Schemas;
import java.util.HashMap;
import java.util.Map;
import java.util.TreeMap;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ObjectNode;

/** Collects the schemas that the document refers to, under the names that a generated client will have. */
final class Components {
    /** Names that are taken in callers' languages, or say too little alone. */
    private static final Map<String, String> RENAMED = Map.of(
            "Error", "BuildError",
            "Warning", "BuildWarning",
            "Import", "ImportResult",
            "Configured", "ConfiguredProject",
            "EventNotice", "NoticeCode");

    private final Map<String, Map<String, Object>> schemas = new TreeMap<>();
    private final Map<String, Class<?>> owners = new HashMap<>();

    ObjectNode schema(Class<?> type, Schemas.Use use) {
        return JsonMapper.shared().valueToTree(new Schemas(use, (held, schema) -> refer(held, schema, use)).of(type));
    }

    ObjectNode all() {
        return JsonMapper.shared().valueToTree(schemas);
    }

    private Map<String, Object> refer(Class<?> type, Map<String, Object> schema, Schemas.Use use) {
        String name = RENAMED.getOrDefault(name(type), name(type));
        if (!owners.computeIfAbsent(name, free -> type).equals(type)) {
            throw new IllegalStateException(type + " and " + owners.get(name) + " would both be named " + name);
        }
        // A record that goes both ways has its shape as a reply, which is valid as a request too.
        schemas.merge(name, schema, (known, other) -> use == Schemas.Use.REPLY ? other : known);
        return Map.of("$ref", "#/components/schemas/" + name);
    }

    /** ArtifactView.Page is ArtifactPage. */
    private static String name(Class<?> type) {
        String own = type.getSimpleName().replaceFirst("(View|Controller)$", "");
        String outer = type.getEnclosingClass() == null ? "" : name(type.getEnclosingClass());
        return own.startsWith(outer) ? own : outer + own;
    }
}
