package dev.pawl.core;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import com.google.common.primitives.Primitives;
import dev.pawl.core.memory.Lazy;
import dev.pawl.domain.OneOf;
import dev.pawl.domain.WireNames;
import dev.pawl.domain.webhook.WebhookEvent;
import dev.pawl.store.webhook.WebhookPayload;
import java.lang.reflect.AnnotatedParameterizedType;
import java.lang.reflect.AnnotatedType;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.RecordComponent;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** Derives JSON Schemas from records and their nullness. */
public final class Schemas {
    /** A request leaves a nullable field out. A reply has it as null, unless it is marked to be left out. */
    public enum Use {
        REQUEST,
        REPLY
    }

    private static final Map<String, Object> ANY_OBJECT = typed("object", "additionalProperties", true);
    private static final Map<Class<?>, Map<String, Object>> LEAVES = Map.of(
            String.class, Map.of("type", "string"),
            Integer.class, Map.of("type", "integer"),
            Long.class, Map.of("type", "integer"),
            Boolean.class, Map.of("type", "boolean"),
            Instant.class, typed("string", "format", "date-time"),
            byte[].class, typed("string", "contentEncoding", "base64"),
            JsonNode.class, ANY_OBJECT,
            WebhookPayload.Data.class, ANY_OBJECT,
            Object.class, Map.of());

    private final Use use;
    private final BiFunction<Class<?>, Map<String, Object>, Map<String, Object>> place;

    /** @param place takes the schema of each record or enum, and gives it back or gives a reference to it */
    public Schemas(Use use, BiFunction<Class<?>, Map<String, Object>, Map<String, Object>> place) {
        this.use = use;
        this.place = place;
    }

    /** With no references, so that a tool's schema is in the plain subset that every model's API takes. */
    public static Map<String, Object> inline(Class<? extends Record> record, Use use) {
        return new Schemas(use, (type, schema) -> schema).of(record);
    }

    public static boolean isRequiredInRequest(RecordComponent field) {
        return !isNullable(field.getAnnotatedType()) || field.isAnnotationPresent(Required.class);
    }

    public Map<String, Object> of(Class<?> type) {
        Map<String, Object> leaf = LEAVES.get(Primitives.wrap(type));
        if (leaf != null) {
            return leaf;
        }
        if (type.isEnum()) {
            return place.apply(
                    type, choice(Arrays.stream(type.getEnumConstants()).map(value -> ((Enum<?>) value).name())));
        }
        if (!type.isRecord()) {
            throw new IllegalArgumentException(type + " has no schema");
        }
        return place.apply(type, record(type));
    }

    private Map<String, Object> record(Class<?> type) {
        Map<String, Object> properties = new LinkedHashMap<>();
        List<String> required = new ArrayList<>();
        for (RecordComponent field : type.getRecordComponents()) {
            JsonProperty renamed = field.getAccessor().getAnnotation(JsonProperty.class);
            String name = renamed == null ? field.getName() : renamed.value();
            boolean nullable = isNullable(field.getAnnotatedType());
            boolean present = use == Use.REQUEST ? isRequiredInRequest(field) : !(nullable && isLeftOutIfNull(field));
            Map<String, Object> value = of(field.getAnnotatedType(), field.getAnnotation(OneOf.class));
            properties.put(name, described(use == Use.REPLY && nullable && present ? orNull(value) : value, field));
            if (present) {
                required.add(name);
            }
        }
        Map<String, Object> schema = typed("object", "properties", properties);
        schema.put("required", required);
        // Replies stay open, so that a new field breaks no client.
        if (use == Use.REQUEST) {
            schema.put("additionalProperties", false);
        }
        return schema;
    }

    private Map<String, Object> of(AnnotatedType type, @Nullable OneOf values) {
        if (!(type instanceof AnnotatedParameterizedType generic)) {
            return values == null ? of((Class<?>) type.getType()) : choice(spelled(values));
        }
        AnnotatedType[] arguments = generic.getAnnotatedActualTypeArguments();
        AnnotatedType held = arguments[arguments.length - 1];
        Map<String, Object> content = isNullable(held) ? orNull(of(held, values)) : of(held, values);
        Object container = ((ParameterizedType) generic.getType()).getRawType();
        if (container.equals(Lazy.class)) {
            return content;
        }
        if (container.equals(Optional.class)) {
            return orNull(content);
        }
        return container.equals(List.class)
                ? typed("array", "items", content)
                : typed("object", "additionalProperties", content);
    }

    private static Stream<String> spelled(OneOf values) {
        return Stream.concat(
                Arrays.stream(values.value())
                        .<Enum<?>>flatMap(type -> Arrays.stream(type.getEnumConstants()))
                        .map(value -> value instanceof WebhookEvent event ? event.type() : WireNames.name(value)),
                Arrays.stream(values.words()));
    }

    private static Map<String, Object> choice(Stream<String> values) {
        return typed("string", "enum", values.toList());
    }

    private static Map<String, Object> orNull(Map<String, Object> schema) {
        if (!(schema.get("type") instanceof String type) || schema.containsKey("enum")) {
            return Map.of("anyOf", List.of(schema, Map.of("type", "null")));
        }
        Map<String, Object> widened = new LinkedHashMap<>(schema);
        widened.put("type", List.of(type, "null"));
        return Collections.unmodifiableMap(widened);
    }

    private static Map<String, Object> described(Map<String, Object> schema, RecordComponent field) {
        Map<String, Object> copy = new LinkedHashMap<>(schema);
        JsonPropertyDescription description = field.getAccessor().getAnnotation(JsonPropertyDescription.class);
        if (description != null) {
            copy.put("description", description.value());
        }
        return copy;
    }

    private static Map<String, Object> typed(String type, String keyword, Object value) {
        Map<String, Object> schema = new LinkedHashMap<>();
        schema.put("type", type);
        schema.put(keyword, value);
        return schema;
    }

    private static boolean isLeftOutIfNull(RecordComponent field) {
        return field.getAccessor().isAnnotationPresent(JsonInclude.class)
                || field.getDeclaringRecord().isAnnotationPresent(JsonInclude.class);
    }

    private static boolean isNullable(AnnotatedType type) {
        return type.isAnnotationPresent(Nullable.class);
    }
}
