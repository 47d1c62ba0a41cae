package dev.pawl.api.service;

import dev.pawl.domain.Limits;
import dev.pawl.domain.Refusal;
import java.util.List;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.eclipse.jgit.ignore.FastIgnoreRule;

/** Path patterns as in .gitignore, with {@code {a,b}} for alternatives. */
final class Globs {
    private static final int MAX_CHARS = 256;
    private static final int MAX_ALTERNATIVES = 64;
    private static final Pattern BRACES = Pattern.compile("\\{([^{}]*,[^{}]*)}");

    private Globs() {}

    static Predicate<String> matcher(String glob) {
        Limits.check(glob.length(), MAX_CHARS, "The length of glob");
        List<FastIgnoreRule> rules = expand(glob)
                .limit(MAX_ALTERNATIVES + 1)
                .map(FastIgnoreRule::new)
                .toList();
        if (rules.size() > MAX_ALTERNATIVES || rules.stream().anyMatch(rule -> rule.isEmpty() || rule.getNegation())) {
            throw new Refusal(
                    Refusal.Code.INVALID_PARAMETER,
                    "glob must be a pattern such as src/**/*.{ts,tsx}, with no leading ! and at most "
                            + MAX_ALTERNATIVES + " alternatives.");
        }
        return path -> rules.stream().anyMatch(rule -> rule.isMatch(path, false));
    }

    private static Stream<String> expand(String glob) {
        Matcher braces = BRACES.matcher(glob);
        return braces.find()
                ? Stream.of(braces.group(1).split(",", -1))
                        .flatMap(choice ->
                                expand(glob.substring(0, braces.start()) + choice + glob.substring(braces.end())))
                : Stream.of(glob);
    }
}
