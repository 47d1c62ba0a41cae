package dev.pawl.api.http;

import java.io.IOException;
import java.io.UncheckedIOException;
import tools.jackson.core.JsonGenerator;
import tools.jackson.databind.JacksonSerializable;
import tools.jackson.databind.SerializationContext;
import tools.jackson.databind.jsontype.TypeSerializer;

/**
 * A reply that is written as it is read from the store.
 *
 * @param <T> the record whose shape it has, for the OpenAPI document
 */
public interface StreamedJson<T> extends JacksonSerializable {
    void writeTo(JsonGenerator json) throws IOException;

    @Override
    default void serialize(JsonGenerator json, SerializationContext context) {
        try {
            writeTo(json);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    default void serializeWithType(JsonGenerator json, SerializationContext context, TypeSerializer types) {
        serialize(json, context);
    }
}
