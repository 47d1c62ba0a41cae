package dev.pawl.bench.report;

import static dev.pawl.bench.Contender.BAKED;
import static dev.pawl.bench.Contender.BUN;
import static dev.pawl.bench.Contender.FLOOR;
import static dev.pawl.bench.Contender.PAWL;
import static dev.pawl.bench.Network.LOCAL;
import static dev.pawl.bench.Network.SIMULATED;
import static dev.pawl.bench.Scenario.BROKEN;
import static dev.pawl.bench.Scenario.COLD;
import static dev.pawl.bench.Scenario.CONFIG;
import static dev.pawl.bench.Scenario.DATA;
import static dev.pawl.bench.Scenario.EDIT;
import static dev.pawl.bench.Scenario.GATEWAY;
import static dev.pawl.bench.Scenario.HEAP;
import static dev.pawl.bench.Scenario.NEAR;
import static dev.pawl.bench.Scenario.PACKAGE;
import static dev.pawl.bench.Scenario.REBUILD;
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
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.function.DoubleFunction;

/** Holds the medians against the targets. A target that was not measured is left out. */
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
        faster(SEEN, BAKED, 2);
        behind(LOCAL, SEEN, FLOOR, 250);
        for (String app : subjects(SEEN)) {
            double ratio = speedUp(SEEN, app + Results.VERDICT, BAKED);
            add(SEEN, app + Results.VERDICT, "never slower than baked", ratio, Units::times, ratio >= 1);
            double rebuild = median(SEEN, app, BAKED.label()) / median(REBUILD, app, PAWL.label());
            add(REBUILD, app, "2x faster than baked", rebuild, Units::times, rebuild >= 2);
        }
        faster(NEAR, BUN, 1.5);
        faster(CONFIG, BUN, 1.5);
        faster(COLD, BUN, 1);
        faster(PACKAGE, BUN, 1);
        for (Scenario scenario : List.of(EDIT, WAKE)) {
            behind(LOCAL, scenario, BUN, 100);
            behind(SIMULATED, scenario, BUN, 200);
        }
        for (String app : subjects(BROKEN)) {
            double ratio = median(BROKEN, app, PAWL.label()) / median(EDIT, app, PAWL.label());
            add(BROKEN, app, "within 2x a good edit", ratio, Units::times, ratio <= 2);
        }
    }

    private void pawlAlone() {
        double added = median(GATEWAY, "page", Load.THROUGH_PAWL) - median(GATEWAY, "page", Load.DIRECT);
        add(GATEWAY, "gateway and sidecar", "add under 1 ms", added, Units::time, added < 1);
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

    private void faster(Scenario scenario, Contender baseline, double times) {
        String target = (times == 1 ? "never slower" : BigDecimal.valueOf(times).stripTrailingZeros() + "x faster")
                + " than " + baseline.label();
        for (String app : subjects(scenario)) {
            double ratio = speedUp(scenario, app, baseline);
            add(scenario, app, target, ratio, Units::times, ratio >= times);
        }
    }

    private void behind(Network network, Scenario scenario, Contender baseline, int millis) {
        String target = "within " + millis + " ms of " + baseline.label() + (network == LOCAL ? "" : ", simulated");
        for (String app : subjects(network, scenario)) {
            double behind = results.median(network, scenario, app, PAWL.label())
                    - results.median(network, scenario, app, baseline.label());
            add(scenario, app, target, behind, Units::time, behind <= millis);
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
        return results.median(LOCAL, scenario, subject, variant);
    }

    private List<String> subjects(Scenario scenario) {
        return subjects(LOCAL, scenario);
    }

    private List<String> subjects(Network network, Scenario scenario) {
        return results.subjects(network, scenario).stream()
                .filter(subject -> !subject.endsWith(Results.VERDICT))
                .toList();
    }
}
