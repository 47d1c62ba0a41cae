package dev.pawl.core.tools;

import com.google.re2j.Matcher;
import com.google.re2j.Pattern;
import com.google.re2j.PatternSyntaxException;
import dev.pawl.domain.Limits;
import dev.pawl.domain.Refusal;
import java.time.Duration;

/** A caller's regular expression, bounded in memory and in time. RE2 never backtracks, but a large one is still slow. */
final class BoundedRegex {
    private static final int MAX_CHARS = 1000;
    private static final long MAX_EXPANDED_CHARS = 100_000;
    /** A counted repeat, and the end of a group or quotation if that is what it follows. */
    private static final Pattern REPEAT = Pattern.compile("(\\)|\\\\E)?\\{(\\d{1,4})(?:,(\\d{0,4}))?\\}");

    /** Thrown once the search has used its time. */
    static final class OutOfTime extends RuntimeException {}

    private final Pattern pattern;
    private final long deadline;
    private int reads;

    BoundedRegex(String regex, boolean ignoreCase, Duration limit) {
        Limits.check(regex.length(), MAX_CHARS, "The length of pattern");
        checkRepeats(regex);
        try {
            pattern = Pattern.compile(regex, ignoreCase ? Pattern.CASE_INSENSITIVE : 0);
        } catch (PatternSyntaxException e) {
            throw Refusal.invalid(
                    "pattern is not valid: " + e.getMessage()
                            + ". Put a backslash before any of ()[]{}.*+?|^$ to find it as text. RE2 has no lookaround or backreferences.");
        }
        deadline = System.nanoTime() + limit.toNanos();
    }

    /** Where the first match in a line starts, or -1. */
    int find(String line) {
        tick();
        try {
            Matcher matcher = pattern.matcher(new Timed(line));
            return matcher.find() ? matcher.start() : -1;
        } catch (StackOverflowError e) {
            // The library recurses along a chain of optional parts.
            throw tooLarge();
        }
    }

    /** The library writes each counted repeat out, so nested ones multiply. This bounds the result from above. */
    private static void checkRepeats(String regex) {
        long ofGroups = 1;
        long ofOthers = 1;
        for (Matcher repeat = REPEAT.matcher(regex); repeat.find(); ) {
            String most = repeat.group(3) == null || repeat.group(3).isEmpty() ? repeat.group(2) : repeat.group(3);
            int count = Math.max(1, Integer.parseInt(most));
            if (repeat.group(1) == null) {
                ofOthers = Math.max(ofOthers, count);
            } else {
                ofGroups *= count;
            }
            if (ofGroups * ofOthers * regex.length() > MAX_EXPANDED_CHARS) {
                throw tooLarge();
            }
        }
    }

    private static Refusal tooLarge() {
        return new Refusal(
                Refusal.Code.LIMIT_EXCEEDED, "pattern repeats too much. Use * or + in place of large counts.");
    }

    private void tick() {
        if (reads++ % 256 == 0 && System.nanoTime() - deadline > 0) {
            throw new OutOfTime();
        }
    }

    /** A line that watches the clock as it is read, since one line can be megabytes long. */
    private final class Timed implements CharSequence {
        private final String line;

        Timed(String line) {
            this.line = line;
        }

        @Override
        public char charAt(int index) {
            tick();
            return line.charAt(index);
        }

        @Override
        public int length() {
            return line.length();
        }

        @Override
        public CharSequence subSequence(int start, int end) {
            return line.subSequence(start, end);
        }

        @Override
        public String toString() {
            return line;
        }
    }
}
