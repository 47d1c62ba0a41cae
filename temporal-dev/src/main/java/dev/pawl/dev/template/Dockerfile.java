package dev.pawl.dev.template;

import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** The part of a Dockerfile that a template needs: one FROM, and then RUN lines. */
record Dockerfile(String image, List<String> commands) {
    static Dockerfile parse(String text) {
        List<String> instructions = text.replace("\uFEFF", "")
                .lines()
                .map(String::strip)
                .filter(line -> !line.isEmpty() && !line.startsWith("#"))
                .collect(Collectors.joining("\n"))
                .replace("\\\n", "")
                .lines()
                .toList();
        return new Dockerfile(
                argumentOf("FROM", "\\S+", instructions.isEmpty() ? "" : instructions.getFirst()),
                instructions.stream()
                        .skip(1)
                        .map(line -> argumentOf("RUN", "(?!--|\\[\\s*\").+", line))
                        .toList());
    }

    private static String argumentOf(String keyword, String shape, String instruction) {
        Matcher matcher =
                Pattern.compile("(?i:" + keyword + ")\\s++(" + shape + ")").matcher(instruction);
        if (!matcher.matches()) {
            throw new IllegalArgumentException(
                    "The Dockerfile must be one \"FROM image\" and then \"RUN command\" lines, but it has: "
                            + instruction);
        }
        return matcher.group(1);
    }
}
