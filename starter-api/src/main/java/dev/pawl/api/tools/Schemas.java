package dev.pawl.api.tools;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import dev.pawl.domain.Refusal;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.RecordComponent;
import java.lang.reflect.Type;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.springframework.util.ReflectionUtils;

/** Derives JSON Schemas from records, in the plain subset that every model's API takes. */
final class Schemas {
    private static final Map<Type, String> SCALARS =
            Map.of(String.class, "string", Integer.class, "integer", Long.class, "integer", Boolean.class, "boolean");

    private Schemas() {}

    static Map<String, Object> of(Type type) {
        Map<String, Object> schema = new LinkedHashMap<>();
        if (SCALARS.containsKey(type)) {
            schema.put("type", SCALARS.get(type));
        } else if (type instanceof ParameterizedType list && list.getRawType().equals(List.class)) {
            schema.put("type", "array");
            schema.put("items", of(list.getActualTypeArguments()[0]));
        } else if (type instanceof ParameterizedType map) {
            schema.put("type", "object");
            schema.put("additionalProperties", of(map.getActualTypeArguments()[1]));
        } else {
            List<RecordComponent> fields = List.of(((Class<?>) type).getRecordComponents());
            Map<String, Object> properties = new LinkedHashMap<>();
            fields.forEach(field -> properties.put(field.getName(), described(field)));
            schema.put("type", "object");
            schema.put("properties", properties);
            schema.put(
                    "required",
                    fields.stream()
                            .filter(Schemas::isRequired)
                            .map(RecordComponent::getName)
                            .toList());
            schema.put("additionalProperties", false);
        }
        return schema;
    }

    /** Refuses a record, or one in a list of it, that lacks a field which its schema requires. */
    static void checkRequired(Record given, String prefix) {
        for (RecordComponent field : given.getClass().getRecordComponents()) {
            ReflectionUtils.makeAccessible(field.getAccessor());
            Object value = ReflectionUtils.invokeMethod(field.getAccessor(), given);
            if (value == null && isRequired(field)) {
                throw new Refusal(Refusal.Code.INVALID_PARAMETER, prefix + field.getName() + " is missing.");
            }
            List<?> items = value instanceof List<?> list ? List.copyOf(list) : List.of();
            for (int index = 0; index < items.size(); index++) {
                if (items.get(index) instanceof Record item) {
                    checkRequired(item, prefix + field.getName() + "[" + index + "].");
                }
            }
        }
    }

    private static Map<String, Object> described(RecordComponent field) {
        Map<String, Object> schema = of(field.getGenericType());
        schema.put(
                "description",
                field.getAccessor().getAnnotation(JsonPropertyDescription.class).value());
        return schema;
    }

    private static boolean isRequired(RecordComponent field) {
        return !field.getAnnotatedType().isAnnotationPresent(Nullable.class);
    }
}
