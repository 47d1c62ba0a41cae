package dev.pawl.core.secrets;

import java.util.BitSet;
import java.util.Collection;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Hides secrets in text: in each of their {@link Spellings}, coloured, and where a cut has left only their beginning. */
public record SecretMask(List<Spellings> secrets) implements UnaryOperator<String> {
    private static final Pattern COLOUR = Pattern.compile("\\x1b\\[[0-9;:]*[mK]");

    public static final SecretMask NONE = new SecretMask(List.of());

    public SecretMask and(Collection<String> values) {
        return new SecretMask(Stream.concat(secrets.stream(), Stream.of(new Spellings(values)))
                .toList());
    }

    @Override
    public String apply(String text) {
        String plain = COLOUR.matcher(text).replaceAll("");
        BitSet hidden = new BitSet();
        secrets.forEach(each -> each.markIn(plain, hidden));
        if (hidden.isEmpty()) {
            return text;
        }
        StringBuilder masked = new StringBuilder();
        Matcher colour = COLOUR.matcher(text);
        for (int at = 0, place = 0; at < text.length(); at++) {
            if (text.charAt(at) == '\u001b' && colour.region(at, text.length()).lookingAt()) {
                masked.append(colour.group());
                at = colour.end() - 1;
            } else if (!hidden.get(place++)) {
                masked.append(text.charAt(at));
            } else if (!hidden.get(place)) {
                masked.append("***");
            }
        }
        return masked.toString();
    }
}
