package dev.pawl.bench.report;

import static dev.pawl.bench.Contender.PAWL;
import static dev.pawl.bench.Contender.PLAIN;
import static dev.pawl.bench.Contender.TUNED;
import static dev.pawl.bench.Scenario.BROKEN;
import static dev.pawl.bench.Scenario.COLD;
import static dev.pawl.bench.Scenario.DATA;
import static dev.pawl.bench.Scenario.EDIT;
import static dev.pawl.bench.Scenario.GATEWAY;
import static dev.pawl.bench.Scenario.HEAP;
import static dev.pawl.bench.Scenario.NEAR;
import static dev.pawl.bench.Scenario.SCALE;
import static dev.pawl.bench.Scenario.SEEN;
import static dev.pawl.bench.Scenario.SLEEPING;
import static dev.pawl.bench.Scenario.WAKE;

import dev.pawl.bench.Contender;
import dev.pawl.bench.DataCost;
import dev.pawl.bench.Load;
import dev.pawl.bench.Network;
import dev.pawl.bench.Scenario;
import dev.pawl.bench.Sizes;
import java.util.ArrayList;
import java.util.List;
import java.util.function.DoubleFunction;

/** Holds the medians with no added delay against the targets. A target that was not measured is left out. */
final class Targets {
    record Outcome(String work, String target, double value, String measured, boolean met) {}

    private final Results results;
    private final List<Outcome> outcomes = new ArrayList<>();

    private Targets(Results results) {
        this.results = results;
    }

    static List<Outcome> judge(Results results) {
        var targets = new Targets(results);
        targets.comparisons();
        targets.pawlAlone();
        return targets.outcomes.stream()
                .filter(outcome -> !Double.isNaN(outcome.value()))
                .toList();
    }

    private void comparisons() {
        double mean = Math.sqrt(speedUp(SEEN, "vite", TUNED) * speedUp(SEEN, "next", TUNED));
        add(SEEN, "geometric mean of vite and next", "5x faster than tuned", mean, Units::times, mean >= 5);
        faster(SEEN, TUNED, 4);
        faster(NEAR, TUNED, 2);
        faster(COLD, TUNED, 1);
        faster(EDIT, PLAIN, 2);
        closeToTuned(EDIT);
        for (String app : subjects(BROKEN)) {
            double ratio = median(BROKEN, app, PAWL.label()) / median(EDIT, app, PAWL.label());
            add(BROKEN, app, "within 2.5x a good edit", ratio, Units::times, ratio <= 2.5);
        }
        faster(WAKE, PLAIN, 3);
        closeToTuned(WAKE);
    }

    private void pawlAlone() {
        double added = median(GATEWAY, "page", Load.THROUGH_PAWL) - median(GATEWAY, "page", Load.DIRECT);
        add(GATEWAY, "gateway and sidecar", "add under 3 ms", added, Units::time, added < 3);
        for (String size : List.of(Sizes.LARGE, Sizes.OLD)) {
            double ratio = median(SCALE, "edit", size) / median(SCALE, "edit", Sizes.SMALL);
            add(SCALE, size, "within 1.2x a new small project", ratio, Units::times, ratio <= 1.2);
        }
        double looking =
                median(DATA, DataCost.HOLD, DataCost.WITH_CHECKPOINT) - median(DATA, DataCost.HOLD, DataCost.ALONE);
        add(DATA, DataCost.NO_DATA, "adds under 10 ms", looking, Units::time, looking < 10);
        double saving = looking
                + median(DATA, DataCost.WRITE, DataCost.DATABASE)
                - median(DATA, DataCost.WRITE, DataCost.NO_DATA);
        add(DATA, DataCost.DATABASE, "adds under 150 ms", saving, Units::time, saving < 150);
        double stored = results.figures().getOrDefault(DataCost.STORED_KIB, Double.NaN);
        add(
                DATA,
                "a one-row change",
                "stores under 1 MiB",
                stored,
                size -> Units.format("%.0f KiB", size),
                stored < 1024);
        for (String call : subjects(SLEEPING)) {
            double ratio = median(SLEEPING, call, Load.MANY) / median(SLEEPING, call, Load.FEW);
            add(SLEEPING, call, "with 10,000, within 1.2x that with 10", ratio, Units::times, ratio <= 1.2);
        }
        double open = results.figures().getOrDefault(Load.OPEN_WORKFLOWS, Double.NaN);
        add(SLEEPING, "open workflows", "none", open, count -> Units.format("%.0f", count), open == 0);
        double heap = results.figures().getOrDefault(Load.HEAP_MIB, Double.NaN);
        add(HEAP, "worker and API", "under 512 MiB", heap, size -> Units.format("%.0f MiB", size), heap < 512);
    }

    private void faster(Scenario scenario, Contender baseline, int times) {
        String target = (times == 1 ? "never slower" : times + "x faster") + " than " + baseline.label();
        for (String app : subjects(scenario)) {
            double ratio = speedUp(scenario, app, baseline);
            add(scenario, app, target, ratio, Units::times, ratio >= times);
        }
    }

    private void closeToTuned(Scenario scenario) {
        for (String app : subjects(scenario)) {
            double behind = median(scenario, app, PAWL.label()) - median(scenario, app, TUNED.label());
            add(scenario, app, "within 200 ms of tuned", behind, Units::time, behind <= 200);
        }
    }

    private void add(
            Scenario scenario, String subject, String target, double value, DoubleFunction<String> unit, boolean met) {
        outcomes.add(new Outcome(scenario.title() + ": " + subject, target, value, unit.apply(value), met));
    }

    private double speedUp(Scenario scenario, String app, Contender baseline) {
        return median(scenario, app, baseline.label()) / median(scenario, app, PAWL.label());
    }

    private double median(Scenario scenario, String subject, String variant) {
        return results.median(Network.LOCAL, scenario, subject, variant);
    }

    private List<String> subjects(Scenario scenario) {
        return results.subjects(Network.LOCAL, scenario);
    }
}
