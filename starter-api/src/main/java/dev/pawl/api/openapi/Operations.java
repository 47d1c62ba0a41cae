package dev.pawl.api.openapi;

import dev.pawl.api.http.LazyReply;
import dev.pawl.api.http.Problem;
import dev.pawl.api.http.StreamedJson;
import dev.pawl.core.Schemas;
import java.lang.reflect.Parameter;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.springframework.core.ResolvableType;
import org.springframework.http.HttpStatus;
import org.springframework.http.ResponseEntity;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RequestHeader;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.ResponseStatus;
import org.springframework.web.bind.annotation.ValueConstants;
import org.springframework.web.method.HandlerMethod;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ObjectNode;

/** Reads an operation's parameters, body and replies from the signature of its handler. */
record Operations(Components components, JsonNode parameterProse) {
    private static final Set<Class<?>> WRAPPERS =
            Set.of(CompletableFuture.class, ResponseEntity.class, StreamedJson.class, LazyReply.class);

    /** Adds to what the prose says of the operation. */
    void describe(ObjectNode operation, HandlerMethod handler) {
        for (Parameter parameter : handler.getMethod().getParameters()) {
            describe(operation, parameter);
        }
        ObjectNode replies = operation.withObjectProperty("responses");
        if (replies.isEmpty()) {
            ResponseStatus declared = handler.getMethodAnnotation(ResponseStatus.class);
            HttpStatus status = declared == null ? HttpStatus.OK : declared.code();
            replies.putObject(String.valueOf(status.value())).put("description", status.getReasonPhrase());
        }
        Class<?> result = resultOf(handler);
        for (String status : List.copyOf(replies.propertyNames())) {
            if (result.isRecord() && !replies.path(status).has("content")) {
                content(replies.withObjectProperty(status), "application/json")
                        .set("schema", components.schema(result, Schemas.Use.REPLY));
            }
        }
        content(
                        replies.putObject("default").put("description", "Refused or failed. `code` says why."),
                        "application/problem+json")
                .set("schema", components.schema(Problem.class, Schemas.Use.REPLY));
    }

    private void describe(ObjectNode operation, Parameter parameter) {
        RequestParam query = parameter.getAnnotation(RequestParam.class);
        RequestHeader header = parameter.getAnnotation(RequestHeader.class);
        RequestBody body = parameter.getAnnotation(RequestBody.class);
        if (parameter.isAnnotationPresent(PathVariable.class)) {
            add(operation, parameter, "path", "", true, ValueConstants.DEFAULT_NONE);
        } else if (query != null) {
            add(operation, parameter, "query", query.name(), query.required(), query.defaultValue());
        } else if (header != null) {
            add(operation, parameter, "header", header.name(), header.required(), header.defaultValue());
        } else if (body != null) {
            content(operation.withObjectProperty("requestBody").put("required", body.required()), "application/json")
                    .withObjectProperty("schema")
                    .setAll(components.schema(parameter.getType(), Schemas.Use.REQUEST));
        }
    }

    private void add(
            ObjectNode operation, Parameter parameter, String in, String alias, boolean required, String otherwise) {
        String name = alias.isEmpty() ? parameter.getName() : alias;
        boolean hasDefault = !otherwise.equals(ValueConstants.DEFAULT_NONE);
        ObjectNode schema = components.schema(parameter.getType(), Schemas.Use.REQUEST);
        if (hasDefault && parameter.getType().equals(String.class)) {
            schema.put("default", otherwise);
        } else if (hasDefault) {
            schema.set("default", JsonMapper.shared().readTree(otherwise));
        }
        operation
                .withArrayProperty("parameters")
                .addObject()
                .put("name", name)
                .put("in", in)
                .put("required", required && !hasDefault)
                .put("description", parameterProse.path(name).asString(""))
                .set("schema", schema);
    }

    static ObjectNode content(ObjectNode bodyOrReply, String mediaType) {
        return bodyOrReply.withObjectProperty("content").withObjectProperty(mediaType);
    }

    private static Class<?> resultOf(HandlerMethod handler) {
        ResolvableType type = ResolvableType.forMethodReturnType(handler.getMethod());
        while (WRAPPERS.contains(type.toClass())) {
            type = type.getGeneric();
        }
        return type.toClass();
    }
}
