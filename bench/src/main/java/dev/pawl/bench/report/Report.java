package dev.pawl.bench.report;

import dev.pawl.bench.Contender;
import dev.pawl.bench.Network;
import dev.pawl.bench.Scenario;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.ToDoubleFunction;
import java.util.stream.Stream;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** Writes results as Markdown and as JSON. */
public final class Report {
    private final Results results;
    private final StringBuilder text = new StringBuilder();

    private Report(Results results) {
        this.results = results;
    }

    public static String markdown(Results results) {
        var report = new Report(results);
        for (Network network : Network.values()) {
            report.comparisons(network);
            report.breakdown(network);
        }
        Stream.of(Scenario.values())
                .filter(scenario -> !scenario.comparesContenders())
                .forEach(report::pawlAlone);
        report.table(
                "Targets",
                List.of("Work", "Target", "Measured", "Result"),
                Targets.judge(results).stream()
                        .map(outcome -> List.of(
                                outcome.work(),
                                outcome.target(),
                                outcome.measured(),
                                outcome.met() ? "met" : "**missed**"))
                        .toList());
        report.list("Failures", results.failures());
        report.list("Notes", results.notes());
        return report.text.toString();
    }

    public static String json(Results results) {
        JsonMapper mapper = JsonMapper.shared();
        ObjectNode json = mapper.createObjectNode()
                .putPOJO("notes", results.notes())
                .putPOJO("failures", results.failures())
                .putPOJO("targets", Targets.judge(results))
                .putPOJO("figures", results.figures());
        ArrayNode timings = json.putArray("timings");
        for (Series series : results.series()) {
            timings.add(mapper.<ObjectNode>valueToTree(series).putPOJO("millis", series.spread()));
        }
        return mapper.writerWithDefaultPrettyPrinter().writeValueAsString(json);
    }

    private void comparisons(Network network) {
        List<List<String>> rows = new ArrayList<>();
        for (Scenario scenario : Stream.of(Scenario.values())
                .filter(Scenario::comparesContenders)
                .toList()) {
            for (String app : results.subjects(network, scenario)) {
                List<String> row = new ArrayList<>(List.of(scenario.title(), app));
                double pawl = results.median(network, scenario, app, Contender.PAWL.label());
                for (Contender contender : Contender.values()) {
                    String ratio = contender == Contender.PAWL
                            ? ""
                            : Units.times(results.median(network, scenario, app, contender.label()) / pawl);
                    row.add(cell(network, scenario, app, contender.label()) + (ratio.isEmpty() ? "" : ": " + ratio));
                }
                rows.add(row);
            }
        }
        table(
                network.title(),
                Stream.concat(
                                Stream.of("Work", "App"),
                                Stream.of(Contender.values()).map(Contender::title))
                        .toList(),
                rows);
    }

    private void breakdown(Network network) {
        List<Series> timings = Stream.of(Scenario.values())
                .flatMap(scenario -> results.of(network, scenario).stream())
                .filter(series ->
                        series.variant().equals(Contender.PAWL.label()) || series.scenario() == Scenario.SCALE)
                .filter(series -> !series.samples().getFirst().steps().isEmpty())
                .toList();
        List<String> steps = timings.stream()
                .flatMap(series -> series.samples().stream())
                .flatMap(sample -> sample.steps().keySet().stream())
                .distinct()
                .toList();
        List<List<String>> rows = new ArrayList<>();
        for (Series series : timings) {
            List<String> row = new ArrayList<>(List.of(
                    series.scenario().title(),
                    series.scenario() == Scenario.SCALE ? series.variant() : series.subject()));
            for (String step : steps) {
                boolean taken = series.samples().stream()
                        .anyMatch(sample -> sample.steps().containsKey(step));
                row.add(taken ? median(series, sample -> sample.steps().getOrDefault(step, 0.0)) : "");
            }
            row.add(median(series, Sample::outsideSteps));
            rows.add(row);
        }
        table(
                "Pawl by step. " + network.title(),
                Stream.of(List.of("Work", "App"), steps, List.of("outside steps"))
                        .flatMap(List::stream)
                        .toList(),
                rows);
    }

    private void pawlAlone(Scenario scenario) {
        List<String> variants = results.of(Network.LOCAL, scenario).stream()
                .map(Series::variant)
                .distinct()
                .toList();
        table(
                scenario.title(),
                Stream.concat(Stream.of("Work"), variants.stream()).toList(),
                results.subjects(Network.LOCAL, scenario).stream()
                        .map(subject -> Stream.concat(
                                        Stream.of(subject),
                                        variants.stream()
                                                .map(variant -> cell(Network.LOCAL, scenario, subject, variant)))
                                .toList())
                        .toList());
    }

    private String cell(Network network, Scenario scenario, String subject, String variant) {
        return results.find(network, scenario, subject, variant)
                .map(Series::spread)
                .map(spread -> Units.time(spread.median()) + " (" + Units.time(spread.min()) + " to "
                        + Units.time(spread.max()) + ", n=" + spread.count() + ")")
                .orElse("");
    }

    private static String median(Series series, ToDoubleFunction<Sample> part) {
        return Units.time(Spread.of(series.samples().stream().mapToDouble(part)).median());
    }

    private void table(String title, List<String> header, List<List<String>> rows) {
        section(
                title,
                rows.isEmpty()
                        ? List.of()
                        : Stream.concat(Stream.of(header, Collections.nCopies(header.size(), "---")), rows.stream())
                                .map(row -> "| " + String.join(" | ", row) + " |")
                                .toList());
    }

    private void list(String title, List<String> items) {
        section(title, items.stream().map(item -> "- " + item).toList());
    }

    private void section(String title, List<String> lines) {
        if (!lines.isEmpty()) {
            text.append("## ")
                    .append(title)
                    .append("\n\n")
                    .append(String.join("\n", lines))
                    .append("\n\n");
        }
    }
}
