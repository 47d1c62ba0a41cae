package dev.pawl.core;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import tools.jackson.databind.json.JsonMapper;

/** Hides secrets in text: as they are, as programs commonly escape them, and where a cut has left their beginning. */
public final class SecretMask implements UnaryOperator<String> {
    /** Shorter values, such as "true" or a port, are no secrets, and masking them would ruin the logs. */
    private static final int SHORTEST_SECRET = 8;

    private static final Set<String> PLAIN_VALUES = Set.of("development", "production", "localhost", "127.0.0.1");

    private final List<String> forms;

    public SecretMask(Collection<String> values) {
        forms = values.stream()
                .flatMap(String::lines)
                .map(String::strip)
                .filter(value -> value.length() >= SHORTEST_SECRET && !PLAIN_VALUES.contains(value))
                .flatMap(secret -> Stream.of(secret, secret.replace("\\", "\\\\"), inJson(secret), inUrl(secret)))
                .distinct()
                .sorted(Comparator.comparingInt(String::length).reversed())
                .toList();
    }

    @Override
    public String apply(String text) {
        String masked = forms.stream().reduce(text, (rest, form) -> rest.replace(form, "***"));
        return forms.stream().reduce(masked, SecretMask::hideBeginnings);
    }

    private static String hideBeginnings(String text, String secret) {
        String start = secret.substring(0, SHORTEST_SECRET);
        StringBuilder masked = new StringBuilder(text);
        for (int from = masked.indexOf(start); from >= 0; from = masked.indexOf(start, from + 1)) {
            int to = from;
            while (to < masked.length()
                    && to - from < secret.length()
                    && masked.charAt(to) == secret.charAt(to - from)) {
                to++;
            }
            if (to == masked.length() || masked.charAt(to) == '…' || masked.charAt(to) == '\n') {
                masked.replace(from, to, "***");
            }
        }
        return masked.toString();
    }

    private static String inJson(String secret) {
        String quoted = JsonMapper.shared().writeValueAsString(secret);
        return quoted.substring(1, quoted.length() - 1);
    }

    /** As JavaScript's encodeURIComponent gives it. */
    private static String inUrl(String secret) {
        StringBuilder encoded = new StringBuilder();
        for (byte b : secret.getBytes(UTF_8)) {
            boolean plain = b > 0 && (Character.isLetterOrDigit(b) || "-_.!~*'()".indexOf(b) >= 0);
            encoded.append(plain ? Character.toString(b) : "%%%02X".formatted(b));
        }
        return encoded.toString();
    }
}
