package dev.pawl.e2b.client.internal;

import dev.pawl.e2b.client.E2bException;
import dev.pawl.e2b.client.E2bException.Kind;
import java.util.List;
import okhttp3.MediaType;
import okhttp3.RequestBody;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.MissingNode;
import tools.jackson.databind.node.ObjectNode;

/** Reads and writes E2B's JSON. */
public final class Json {
    private static final JsonMapper MAPPER = JsonMapper.shared();

    private Json() {}

    public static ObjectNode object() {
        return MAPPER.createObjectNode();
    }

    static byte[] bytes(Object value) {
        return MAPPER.writeValueAsBytes(value);
    }

    /** A byte body keeps the media type bare; a string body would add a charset. */
    public static RequestBody body(Object value) {
        return RequestBody.create(bytes(value), MediaType.get("application/json"));
    }

    /** Gives the missing node for anything but JSON. Jackson's own error would quote the text, tokens included. */
    public static JsonNode parse(byte[] bytes) {
        try {
            return MAPPER.readTree(bytes);
        } catch (JacksonException notJson) {
            return MissingNode.getInstance();
        }
    }

    public static @Nullable String optional(JsonNode node, String field) {
        String value = node.path(field).stringValue("");
        return value == null || value.isEmpty() ? null : value;
    }

    public static String required(JsonNode node, String field) {
        String value = optional(node, field);
        if (value == null) {
            throw new E2bException(Kind.BROKEN_CONNECTION, "E2B's reply has no " + field);
        }
        return value;
    }

    public static List<String> strings(JsonNode array) {
        return array.valueStream().map(JsonNode::asString).toList();
    }
}
