package dev.pawl.bench;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Expands a resource of files, each under a line {@code --- path}. A file whose path names {@code $topic} or {@code
 * $widget} is repeated for each of those. In any other file, the lines that name one are.
 */
final class Templates {
    private static final List<String> TOPICS =
            List.of("orders", "customers", "invoices", "products", "tickets", "refunds", "shipments", "reviews");

    private Templates() {}

    static Map<String, byte[]> files(String resource) {
        List<Map<String, String>> rows = rows();
        Map<String, byte[]> files = new TreeMap<>();
        for (String section : read(resource).substring("--- ".length()).split("(?m)^--- ")) {
            String path = section.substring(0, section.indexOf('\n'));
            Stream<String> copies = rows.stream().anyMatch(row -> names(path, row))
                    ? repeat(section, rows)
                    : Stream.of(
                            section.lines().flatMap(line -> repeat(line, rows)).collect(joining("\n", "", "\n")));
            copies.map(copy -> copy.split("\n", 2)).forEach(file -> files.put(file[0], file[1].getBytes(UTF_8)));
        }
        return files;
    }

    private static List<Map<String, String>> rows() {
        return Stream.concat(
                        TOPICS.stream().map(topic -> Map.of("$topic", topic, "$Topic", capitalized(topic))),
                        read("widgets.txt")
                                .lines()
                                .map(line -> line.split(" ", 2))
                                .map(row ->
                                        Map.of("$widget", row[0], "$Widget", capitalized(row[0]), "$markup", row[1])))
                .toList();
    }

    private static Stream<String> repeat(String text, List<Map<String, String>> rows) {
        List<String> copies = rows.stream()
                .filter(row -> names(text, row))
                .map(row -> fill(text, row))
                .toList();
        return copies.isEmpty() ? Stream.of(text) : copies.stream();
    }

    private static boolean names(String text, Map<String, String> row) {
        return row.keySet().stream().anyMatch(text::contains);
    }

    private static String fill(String text, Map<String, String> row) {
        String filled = text;
        for (Map.Entry<String, String> word : row.entrySet()) {
            filled = filled.replace(word.getKey(), word.getValue());
        }
        return filled;
    }

    private static String capitalized(String words) {
        return Pattern.compile("(?:^|-)(.)")
                .matcher(words)
                .replaceAll(start -> start.group(1).toUpperCase(Locale.ROOT));
    }

    private static String read(String resource) {
        try (InputStream in = requireNonNull(Templates.class.getResourceAsStream(resource))) {
            return new String(in.readAllBytes(), UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
