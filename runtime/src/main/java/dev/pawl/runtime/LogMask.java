package dev.pawl.runtime;

import java.util.regex.Pattern;
import org.springframework.boot.json.JsonWriter;
import org.springframework.boot.logging.structured.StructuredLoggingJsonMembersCustomizer;

/** Pawl logs no URL with a query, but a library that fails may quote one: a request's, or the database's. */
public final class LogMask implements StructuredLoggingJsonMembersCustomizer<Object> {
    private static final Pattern SECRET_PARAMETER =
            Pattern.compile("(?i)([?&;][\\w.-]{0,40}(?:token|password|secret|key)=)[^&\\s]+");

    @Override
    public void customize(JsonWriter.Members<Object> members) {
        members.applyingValueProcessor(JsonWriter.ValueProcessor.of(
                String.class,
                text -> text == null ? null : SECRET_PARAMETER.matcher(text).replaceAll("$1***")));
    }
}
