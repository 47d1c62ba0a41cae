package dev.pawl.api.http;

import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.Nulls;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.StreamReadConstraints;
import tools.jackson.core.StreamReadFeature;
import tools.jackson.core.TokenStreamLocation;
import tools.jackson.core.exc.InputCoercionException;
import tools.jackson.core.json.JsonFactory;
import tools.jackson.databind.DatabindException;
import tools.jackson.databind.DeserializationContext;
import tools.jackson.databind.DeserializationFeature;
import tools.jackson.databind.MapperFeature;
import tools.jackson.databind.ValueDeserializer;
import tools.jackson.databind.exc.InvalidNullException;
import tools.jackson.databind.exc.MismatchedInputException;
import tools.jackson.databind.exc.UnrecognizedPropertyException;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.module.SimpleModule;

/** Reads requests with no guessing, and says what is wrong with one in the caller's terms. */
public final class StrictJson {
    private StrictJson() {}

    static JsonMapper mapper() {
        // The limit on the whole body bounds each string.
        JsonFactory factory = JsonFactory.builder()
                .streamReadConstraints(StreamReadConstraints.builder()
                        .maxStringLength(Integer.MAX_VALUE)
                        .build())
                .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
                .build();
        return JsonMapper.builder(factory)
                .enable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
                .enable(DeserializationFeature.USE_NULL_FOR_MISSING_REFERENCE_VALUES)
                .disable(DeserializationFeature.ACCEPT_FLOAT_AS_INT)
                .disable(MapperFeature.ALLOW_COERCION_OF_SCALARS)
                .withConfigOverride(
                        List.class, list -> list.setNullHandling(JsonSetter.Value.forContentNulls(Nulls.FAIL)))
                .addModule(new SimpleModule().addDeserializer(String.class, new Text()))
                .build();
    }

    public static Problem explain(JacksonException failure) {
        String field = field(failure);
        if (failure instanceof UnrecognizedPropertyException unknown) {
            return Problems.of(
                    400,
                    "UNKNOWN_FIELD",
                    field + " is not a field. The fields here are: "
                            + unknown.getKnownPropertyIds().stream()
                                    .map(String::valueOf)
                                    .sorted()
                                    .collect(Collectors.joining(", "))
                            + ".");
        }
        if (failure instanceof InvalidNullException) {
            return Problems.of(400, "INVALID_FIELD", field + " must not be null.");
        }
        if (failure instanceof MismatchedInputException mismatch && mismatch.getTargetType() != null) {
            return Problems.of(400, "INVALID_FIELD", field + " must be " + kind(mismatch.getTargetType()) + ".");
        }
        if (failure instanceof DatabindException || failure instanceof InputCoercionException) {
            return Problems.of(400, "INVALID_FIELD", field + ": " + failure.getOriginalMessage());
        }
        TokenStreamLocation at = failure.getLocation();
        String place = at == null ? "" : " at line " + at.getLineNr() + ", column " + at.getColumnNr();
        return Problems.of(
                400,
                "MALFORMED_JSON",
                "The body is not valid JSON in UTF-8" + place + ": " + failure.getOriginalMessage());
    }

    private static String field(JacksonException failure) {
        String path = failure.getPath().stream()
                .map(step ->
                        step.getPropertyName() == null ? "[" + step.getIndex() + "]" : "." + step.getPropertyName())
                .collect(Collectors.joining());
        return path.isEmpty() ? "The body" : path.substring(1);
    }

    private static String kind(Class<?> type) {
        if (Collection.class.isAssignableFrom(type)) {
            return "a list";
        }
        return Map.<Class<?>, String>of(
                        String.class,
                        "a string",
                        Integer.class,
                        "a whole number",
                        Long.class,
                        "a whole number",
                        Boolean.class,
                        "true or false")
                .getOrDefault(type, "one JSON object");
    }

    /** Refuses a number for a string, and half of a surrogate pair, which would be stored as a question mark. */
    private static final class Text extends ValueDeserializer<String> {
        @Override
        public String deserialize(JsonParser parser, DeserializationContext context) {
            if (!parser.hasToken(JsonToken.VALUE_STRING)) {
                return (String) context.handleUnexpectedToken(String.class, parser);
            }
            String text = parser.getString();
            if (text.codePoints()
                    .anyMatch(point -> point >= Character.MIN_SURROGATE && point <= Character.MAX_SURROGATE)) {
                throw DatabindException.from(parser, "it has a lone surrogate, which is not valid Unicode.");
            }
            return text;
        }
    }
}
