package dev.pawl.core.secrets;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.google.common.base.Splitter;
import dev.pawl.core.Texts;
import java.net.URLDecoder;
import java.util.function.Function;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.json.JsonMapper;

/** Finds the credentials within a value, and tells them from the plain settings that stand beside them. */
final class SecretParts {
    private static final Pattern TELLING_NAME = Pattern.compile(
            "(?i)secret|passw|pass$|pwd|token|key$|credential|salt|signature|^sig$|auth$|authorization|cookie|dsn|webhook");
    /** Such a setting says where something is, whatever else its name has. */
    private static final Pattern PLACE = Pattern.compile(
            "(?i)^[^=]*(?:_(?:path|file|dir|name)=|=(?:\\.\\.?/|https?://(?:localhost|127\\.0\\.0\\.1)[:/]))");

    private static final Pattern URL_USER = Pattern.compile("://([^\\s:/@]*+)(?::([^\\s/]+))?@");
    /** A field of JSON, a query, a form or a connection string. */
    private static final Pattern FIELD =
            Pattern.compile("(?<![\\w.-])([\\w.-]++)(?:=([^\\s&;\"']++)|\"\\s*+:\\s*+(\"(?:[^\"\\\\]++|\\\\.)*+\"))");
    /** A long word of letters and digits. */
    private static final Pattern RANDOM =
            Pattern.compile("(?<![\\w+-])(?=[\\w+-]*?[A-Za-z]\\d)(?=[\\w+-]*?\\d[A-Za-z])[\\w+-]{20,}+");

    private static final Pattern SCHEME = Pattern.compile("(?i)^(?:bearer|basic|token) +");
    /** A line of a .env or an .npmrc. A quoted value may go on for several lines. */
    private static final Pattern ASSIGNMENT = Pattern.compile(
            "(?m)^[\\h\\uFEFF]*+(?:export\\h++)?([^\\s=#;]++)\\h*+=\\h*+(?:([\"'`])((?s:.*?))(?<!\\\\)\\2|(.*))");

    private static final int MOST_CHARS_SEARCHED = 16 << 10;
    private static final int MOST_WITHIN_A_VALUE = 50;

    private SecretParts() {}

    /** A value that is known to be a secret, and the parts of it that a program may print alone. */
    static Stream<String> ofSecret(String value) {
        return Stream.concat(Stream.of(value, SCHEME.matcher(value).replaceFirst("")), within(value));
    }

    /** A value that may as well be a title or a URL, which errors and pages must still be able to show. */
    static Stream<String> ofSetting(String name, String value) {
        return TELLING_NAME.matcher(name).find()
                        && !PLACE.matcher(name + "=" + value).find()
                ? ofSecret(value)
                : within(value);
    }

    static Stream<String> inFile(String text) {
        return ASSIGNMENT.matcher(text).results().flatMap(line -> {
            String name = requireNonNull(line.group(1));
            String quoted = line.group(3);
            if (quoted != null) {
                return Stream.of(quoted, quoted.replace("\\n", "\n"))
                        .distinct()
                        .flatMap(value -> ofSetting(name, value));
            }
            return ofSetting(
                    name,
                    Splitter.on(" #")
                            .trimResults()
                            .split(requireNonNull(line.group(4)))
                            .iterator()
                            .next());
        });
    }

    private static Stream<String> within(String value) {
        String text = Texts.shorten(value, MOST_CHARS_SEARCHED);
        Stream<String> inUrls = URL_USER.matcher(text).results().flatMap(user -> {
            String password = user.group(2);
            return password == null
                    ? Stream.empty()
                    : Stream.of(password, decoded(password))
                            .flatMap(each -> Stream.of(each, user.group(1) + ":" + each));
        });
        Stream<String> inFields = FIELD.matcher(text)
                .results()
                .filter(field ->
                        TELLING_NAME.matcher(requireNonNull(field.group(1))).find())
                .flatMap(field -> {
                    String bare = field.group(2);
                    return bare == null ? unquoted(requireNonNull(field.group(3))) : Stream.of(bare, decoded(bare));
                });
        return Stream.of(inUrls, inFields, RANDOM.matcher(text).results().map(MatchResult::group))
                .flatMap(Function.identity())
                .limit(MOST_WITHIN_A_VALUE);
    }

    private static Stream<String> unquoted(String json) {
        try {
            return Stream.of(JsonMapper.shared().readValue(json, String.class));
        } catch (JacksonException _) {
            return Stream.of(json.substring(1, json.length() - 1));
        }
    }

    private static String decoded(String text) {
        try {
            return URLDecoder.decode(text.replace("+", "%2B"), UTF_8);
        } catch (IllegalArgumentException _) {
            return text;
        }
    }
}
