package dev.pawl.core.secrets;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.html.HtmlEscapers;
import com.google.common.net.PercentEscaper;
import java.net.URLEncoder;
import java.util.ArrayList;
import java.util.Base64;
import java.util.BitSet;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import tools.jackson.databind.json.JsonMapper;

/** Secrets as they are, and as programs commonly escape or encode them. */
public final class Spellings {
    /** Shorter values, such as "true" or a port, are no secrets, and masking them would ruin the logs. */
    private static final int SHORTEST = 8;

    private static final Set<String> PLAIN_VALUES =
            Set.of("development", "production", "localhost", "127.0.0.1", "password", "postgres", "username");

    /** With these, an env at its limits costs little more memory than it has itself. The rest is hidden as it is. */
    private static final int MOST_CHARS_RESPELT = 256 << 10;

    private static final int MOST_LINES_OF_A_VALUE = 200;
    private static final int BYTES_OF_AN_ENTRY = 150;

    private static final PercentEscaper AS_URI_COMPONENT = new PercentEscaper("-_.!~*'()", false);

    /** It may follow a line that base64 wrapped, and so start in the middle of a secret. */
    private static final Pattern LINE_OF_BASE64 = Pattern.compile("(?m)^[A-Za-z0-9+/]{" + SHORTEST + ",}+(?==*$)");

    private final Map<Long, List<String>> byStart = new HashMap<>();
    private final List<String> inBase64 = new ArrayList<>();
    private int weight;

    /** Also has each line of a value, since logs come line by line. */
    Spellings(Collection<String> values) {
        this(values.stream()
                .flatMap(value -> Stream.concat(Stream.of(value), value.lines().limit(MOST_LINES_OF_A_VALUE))));
    }

    Spellings(Stream<String> values) {
        List<String> secrets = values.map(String::strip)
                .filter(value -> value.length() >= SHORTEST && !PLAIN_VALUES.contains(value))
                .distinct()
                .sorted(Comparator.comparingInt(String::length))
                .toList();
        int room = MOST_CHARS_RESPELT;
        for (String secret : secrets) {
            room -= secret.length();
            List<String> encoded = room < 0 ? List.of() : base64(secret);
            inBase64.addAll(encoded);
            Stream<String> urlSafe =
                    encoded.stream().map(text -> text.replace('+', '-').replace('/', '_'));
            Stream.of(Stream.of(secret), room < 0 ? Stream.<String>empty() : escaped(secret), encoded.stream(), urlSafe)
                    .flatMap(Function.identity())
                    .distinct()
                    .forEach(this::add);
        }
    }

    /** Roughly its bytes of memory. */
    int weight() {
        return weight;
    }

    boolean isEmpty() {
        return byStart.isEmpty();
    }

    /** Those that the text has in full. */
    Set<String> foundIn(String text) {
        Set<String> found = new HashSet<>();
        for (int from = 0; from + SHORTEST <= text.length(); from++) {
            for (String spelling : byStart.getOrDefault(start(text, from), List.of())) {
                if (text.startsWith(spelling, from)) {
                    found.add(spelling);
                }
            }
        }
        return found;
    }

    void markIn(String text, BitSet hidden) {
        for (int from = 0; !byStart.isEmpty() && from + SHORTEST <= text.length(); from++) {
            for (String spelling : byStart.getOrDefault(start(text, from), List.of())) {
                int to = from + agreement(text, from, spelling, 0);
                boolean isCut = to == text.length() || text.charAt(to) == '…' || text.charAt(to) == '\n';
                if (to - from == spelling.length() || (isCut && to - from >= SHORTEST)) {
                    hidden.set(from, to);
                }
            }
        }
        LINE_OF_BASE64.matcher(text).results().forEach(line -> {
            String start = line.group().substring(0, SHORTEST);
            for (String spelling : inBase64) {
                int at = spelling.indexOf(start);
                if (at >= 0) {
                    hidden.set(line.start(), line.start() + agreement(text, line.start(), spelling, at));
                }
            }
        });
    }

    private void add(String spelling) {
        byStart.computeIfAbsent(start(spelling, 0), _ -> new ArrayList<>(1)).add(spelling);
        weight += spelling.length() + BYTES_OF_AN_ENTRY;
    }

    private static long start(String text, int from) {
        long start = 0;
        for (int at = from; at < from + SHORTEST; at++) {
            start = start * 257 + text.charAt(at);
        }
        return start;
    }

    /** For how many characters the two are the same from these places on. */
    private static int agreement(String text, int from, String spelling, int spellingFrom) {
        int most = Math.min(text.length() - from, spelling.length() - spellingFrom);
        int length = 0;
        while (length < most && text.charAt(from + length) == spelling.charAt(spellingFrom + length)) {
            length++;
        }
        return length;
    }

    private static Stream<String> escaped(String secret) {
        String quoted = JsonMapper.shared().writeValueAsString(secret);
        return Stream.of(
                secret.replace("\\", "\\\\"),
                quoted.substring(1, quoted.length() - 1),
                // Through UTF-8, since the escaper refuses half a character.
                AS_URI_COMPONENT.escape(new String(secret.getBytes(UTF_8), UTF_8)),
                URLEncoder.encode(secret, UTF_8),
                HtmlEscapers.htmlEscaper().escape(secret));
    }

    /** Three spellings, by what comes before it. Each lacks the characters that it shares with its neighbours. */
    private static List<String> base64(String secret) {
        return IntStream.range(0, 3)
                .mapToObj(before -> {
                    byte[] bytes = (" ".repeat(before) + secret).getBytes(UTF_8);
                    return Base64.getEncoder()
                            .encodeToString(bytes)
                            .substring(Math.ceilDiv(4 * before, 3), 4 * bytes.length / 3);
                })
                .toList();
    }
}
