package dev.pawl.e2b.local;

import tools.jackson.core.JacksonException;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ObjectNode;

public final class Json {
    public static final JsonMapper MAPPER = JsonMapper.shared();

    private Json() {}

    public static ObjectNode object() {
        return MAPPER.createObjectNode();
    }

    public static <T> T parse(String body, Class<T> type) {
        try {
            T value = MAPPER.readValue(body, type);
            if (value == null) {
                throw new ApiError(400, "The request body must be an object");
            }
            return value;
        } catch (JacksonException e) {
            throw new ApiError(400, "Error when parsing request: " + e.getOriginalMessage());
        }
    }
}
