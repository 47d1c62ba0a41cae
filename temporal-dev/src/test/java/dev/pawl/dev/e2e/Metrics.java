package dev.pawl.dev.e2e;

import java.util.List;
import java.util.stream.Stream;
import okhttp3.Request;

/** One scrape of a process. */
public record Metrics(List<String> samples) {
    public static Metrics at(String managementUrl) {
        String text =
                Reply.to(new Request.Builder().url(managementUrl + "/metrics")).text();
        return new Metrics(text.lines().filter(line -> !line.startsWith("#")).toList());
    }

    /** The samples of a metric whose labels match these expressions, written as label=regex. */
    public List<String> of(String name, String... labels) {
        return samples.stream()
                .filter(line -> line.startsWith(name + "{"))
                .filter(line -> Stream.of(labels)
                        .map(label -> label.split("=", 2))
                        .allMatch(label -> line.matches(".*[{,]" + label[0] + "=\"(" + label[1] + ")\".*")))
                .toList();
    }

    public double sum(String name, String... labels) {
        return of(name, labels).stream()
                .mapToDouble(line -> Double.parseDouble(line.substring(line.lastIndexOf(' '))))
                .sum();
    }
}
