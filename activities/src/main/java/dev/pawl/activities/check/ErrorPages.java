package dev.pawl.activities.check;

import static java.util.Objects.requireNonNull;

import com.google.re2j.Matcher;
import com.google.re2j.Pattern;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.DeserializationFeature;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** Reads the bodies of error responses. */
final class ErrorPages {
    private static final JsonMapper LEADING_JSON = JsonMapper.builder()
            .disable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
            .build();
    private static final Pattern VITE = Pattern.compile("(?:const error = |new ErrorOverlay\\()(\\{.*)");
    private static final Pattern NEXT = Pattern.compile("id=\"__NEXT_DATA__\"[^>]*>(\\{.*)");
    private static final Pattern NEXT_MESSAGE = Pattern.compile("data-next-error-message=\"([^\"]*)");
    private static final Pattern MARKUP = Pattern.compile(
            "(?is)<head\\b.*?</head>|<script\\b.*?(?:</script>|$)|<style\\b.*?</style>|</?[a-z!][^>]*>");

    private ErrorPages() {}

    /** The error that a page carries, as its server would log it. */
    static String asLog(@Nullable String body) {
        if (body == null) {
            return "";
        }
        return embedded(VITE, body)
                .map(ErrorPages::viteLog)
                .or(() -> embedded(NEXT, body)
                        .map(data -> "⨯ " + data.at("/err/message").asString("")))
                .orElseGet(() -> text(body));
    }

    /** What a person would read on the page. */
    static String text(@Nullable String body) {
        String html = body == null ? "" : body.replace("<br>", "\n");
        Matcher next = NEXT_MESSAGE.matcher(html);
        return MARKUP.matcher(next.find() ? requireNonNull(next.group(1)) : html)
                .replaceAll("")
                .replace("&nbsp;", " ")
                .replaceAll("&#(?:39|x27);", "'")
                .replace("&quot;", "\"")
                .replace("&lt;", "<")
                .replace("&gt;", ">")
                .replace("&amp;", "&")
                .strip();
    }

    private static String viteLog(JsonNode error) {
        String file = error.at("/loc/file").asString(error.path("id").asString(""));
        JsonNode line = error.at("/loc/line");
        return String.join(
                "\n",
                "[vite] Internal server error: " + error.path("message").asString(""),
                "  Plugin: " + error.path("plugin").asString(""),
                "  File: " + file + (line.isInt() ? ":" + line : ""),
                error.path("frame").asString(""));
    }

    private static Optional<JsonNode> embedded(Pattern start, String body) {
        Matcher match = start.matcher(body);
        try {
            return match.find() ? Optional.of(LEADING_JSON.readTree(match.group(1))) : Optional.empty();
        } catch (JacksonException cutOff) {
            return Optional.empty();
        }
    }
}
