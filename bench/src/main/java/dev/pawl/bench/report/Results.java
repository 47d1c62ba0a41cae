package dev.pawl.bench.report;

import dev.pawl.bench.Network;
import dev.pawl.bench.Scenario;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiConsumer;

/** All that a run has measured so far. */
public final class Results {
    /** After an app's name, for a first build that is timed to its verdict, and not until "/" has rendered. */
    public static final String VERDICT = ", to verdict";

    private final List<Series> series = new ArrayList<>();
    private final Map<String, Double> figures = new LinkedHashMap<>();
    private final List<String> notes = new ArrayList<>();
    private final List<String> failures = new ArrayList<>();
    private final BiConsumer<Results, String> listener;

    /** The listener hears of each change, with a line that describes it. */
    public Results(BiConsumer<Results, String> listener) {
        this.listener = listener;
    }

    public synchronized void add(Network network, Scenario scenario, String subject, String variant, Sample sample) {
        add(new Series(network, scenario, subject, variant, new ArrayList<>(List.of(sample))));
    }

    public synchronized void addAll(Scenario scenario, String subject, String variant, List<Sample> samples) {
        add(new Series(Network.LOCAL, scenario, subject, variant, new ArrayList<>(samples)));
    }

    public synchronized void set(String figure, double value) {
        figures.put(figure, value);
        listener.accept(this, figure + ": " + Math.round(value));
    }

    public synchronized void note(String text) {
        notes.add(text);
    }

    public synchronized void fail(String text) {
        failures.add(text);
        listener.accept(this, "Failed: " + text);
    }

    List<Series> series() {
        return series;
    }

    Map<String, Double> figures() {
        return figures;
    }

    List<String> notes() {
        return notes;
    }

    public List<String> failures() {
        return failures;
    }

    List<Series> of(Network network, Scenario scenario) {
        return series.stream()
                .filter(each -> each.network() == network && each.scenario() == scenario)
                .toList();
    }

    List<String> subjects(Network network, Scenario scenario) {
        return of(network, scenario).stream().map(Series::subject).distinct().toList();
    }

    Optional<Series> find(Network network, Scenario scenario, String subject, String variant) {
        return of(network, scenario).stream()
                .filter(each -> each.subject().equals(subject) && each.variant().equals(variant))
                .findFirst();
    }

    /** Not a number if it was not measured, as is then any sum or ratio of it. */
    double median(Network network, Scenario scenario, String subject, String variant) {
        return find(network, scenario, subject, variant)
                .map(found -> found.spread().median())
                .orElse(Double.NaN);
    }

    private void add(Series more) {
        find(more.network(), more.scenario(), more.subject(), more.variant())
                .ifPresentOrElse(known -> known.samples().addAll(more.samples()), () -> series.add(more));
        String what = String.join(" ", more.network().name(), more.scenario().name(), more.subject(), more.variant());
        listener.accept(
                this,
                what.toLowerCase(Locale.ROOT) + ": " + Units.time(more.spread().median()));
    }
}
