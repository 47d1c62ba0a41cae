package dev.pawl.dev.upgrade;

import com.fasterxml.jackson.annotation.JsonInclude;
import java.util.Base64;
import java.util.Map;
import java.util.TreeMap;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/**
 * A request to the API, in a form that a fixture can keep.
 *
 * @param base64 a body that is not JSON
 * @param lastEvent where to stop reading a stream that never ends
 */
@JsonInclude(JsonInclude.Include.NON_NULL)
public record Call(
        String method,
        String path,
        String key,
        Map<String, String> headers,
        JsonNode json,
        String base64,
        String lastEvent) {

    /** The body is bytes, null, or else sent as JSON. */
    static Call of(String method, String path, String key, Object body) {
        return switch (body) {
            case null -> new Call(method, path, key, Map.of(), null, null, null);
            case byte[] bytes ->
                new Call(method, path, key, Map.of(), null, Base64.getEncoder().encodeToString(bytes), null);
            default -> new Call(method, path, key, Map.of(), JsonMapper.shared().valueToTree(body), null, null);
        };
    }

    Call withHeader(String name, String value) {
        Map<String, String> all = new TreeMap<>(headers);
        all.put(name, value);
        return new Call(method, path, key, all, json, base64, lastEvent);
    }

    Call waiting(long seconds) {
        return withHeader("Prefer", "wait=" + seconds);
    }

    Call untilEvent(String id) {
        return new Call(method, path, key, headers, json, base64, id);
    }

    byte[] body() {
        if (base64 != null) {
            return Base64.getDecoder().decode(base64);
        }
        return json == null || json.isNull() ? new byte[0] : JsonMapper.shared().writeValueAsBytes(json);
    }
}
