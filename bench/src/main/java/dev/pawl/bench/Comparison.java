package dev.pawl.bench;

import static dev.pawl.bench.Scenario.BROKEN;
import static dev.pawl.bench.Scenario.COLD;
import static dev.pawl.bench.Scenario.CONFIG;
import static dev.pawl.bench.Scenario.EDIT;
import static dev.pawl.bench.Scenario.NEAR;
import static dev.pawl.bench.Scenario.PACKAGE;
import static dev.pawl.bench.Scenario.REBUILD;
import static dev.pawl.bench.Scenario.SEEN;
import static dev.pawl.bench.Scenario.WAKE;
import static java.util.Objects.requireNonNull;

import dev.pawl.bench.report.Results;
import dev.pawl.bench.report.Sample;
import dev.pawl.domain.build.SandboxLayout;
import dev.pawl.e2b.client.Sandbox;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.IntFunction;
import java.util.stream.Stream;

/** Times the contenders in turn on one app. */
final class Comparison {
    private static final List<String> SMALL_PACKAGES =
            List.of("ms", "klona", "dequal", "dlv", "dset", "flatted", "ufo", "scule");

    private final Stack stack;
    private final Options options;
    private final Results results;
    private final App app;
    private Network network = Network.LOCAL;
    private Api tenant;
    private String bakedImage = "";

    Comparison(Stack stack, Options options, Results results, App source) {
        this.stack = stack;
        this.options = options;
        this.results = results;
        tenant = stack.newTenant();
        app = withLockfile(source);
        results.note(app.describe());
    }

    void run(Network chosen) {
        network = chosen;
        stack.use(network);
        try {
            firstBuilds();
            if (Stream.of(EDIT, PACKAGE, BROKEN, WAKE, REBUILD).anyMatch(options::wants)) {
                laterWork();
            }
        } finally {
            stack.use(Network.LOCAL);
            stack.dropSpares();
        }
    }

    private void firstBuilds() {
        if (options.wants(COLD)) {
            firstBuilds(COLD, List.of(Apps.site(1, 0)), _ -> app);
        }
        if (options.wants(SEEN)) {
            if (bakedImage.isEmpty() && options.contenders.contains(Contender.BAKED)) {
                bakedImage = BakedTemplate.bake(stack, app);
            }
            firstBuilds(SEEN, List.of(app), _ -> app.renamed());
        }
        if (options.wants(NEAR)) {
            App near = withLockfile(app.renamed().withMorePackages());
            firstBuilds(NEAR, List.of(app), _ -> near);
        }
        if (options.wants(CONFIG)) {
            app.withOtherConfiguration(-1)
                    .ifPresent(second -> firstBuilds(
                            CONFIG,
                            List.of(app, second),
                            round -> app.renamed().withOtherConfiguration(round).orElseThrow()));
        }
    }

    /** Before each run, Pawl knows only what the earlier apps have taught it. */
    private void firstBuilds(Scenario scenario, List<App> earlier, IntFunction<App> timed) {
        stack.dropSpares();
        tenant = stack.newTenant();
        for (App each : options.contenders.contains(Contender.PAWL) ? earlier : List.<App>of()) {
            try (Preview preview = new PawlPreview(stack, tenant, each)) {
                preview.firstBuild();
                stack.awaitSpares();
            }
        }
        Set<String> known = stack.blueprints();
        for (int round = 0; round < options.runs; round++) {
            for (Contender contender : inTurn(scenario, round)) {
                preview(contender, timed.apply(round))
                        .ifPresent(preview -> timeFirstBuild(scenario, contender, preview, known));
            }
        }
    }

    private void timeFirstBuild(Scenario scenario, Contender contender, Preview preview, Set<String> known) {
        try (preview) {
            stack.awaitQuiet();
            Sample verdict = preview.firstBuild();
            Instant ended = Instant.now();
            long afterHomePage = Duration.between(Check.sawHomePage(preview.sandbox()), ended)
                    .toMillis();
            record(scenario, contender, new Sample(verdict.millis() - afterHomePage, Map.of()));
            results.add(network, scenario, app.name() + Results.VERDICT, contender.label(), verdict);
            stack.keepOnly(known);
        }
    }

    private void laterWork() {
        stack.dropSpares();
        tenant = stack.newTenant();
        Map<Contender, Preview> live = new EnumMap<>(Contender.class);
        try {
            for (Contender contender : inTurn(EDIT, 0)) {
                Preview preview = preview(contender, app).orElseThrow();
                live.put(contender, preview);
                preview.firstBuild();
                stack.awaitSpares();
                // A dev server's first hot update is slower than the rest.
                preview.edit("Warm-up");
            }
            rounds(EDIT, live, (preview, round) -> preview.edit("Edit " + round));
            rounds(BROKEN, live, (preview, round) -> {
                Sample sample = ((PawlPreview) preview).brokenEdit();
                preview.edit("Fix " + round);
                return sample;
            });
            rounds(WAKE, live, (preview, _) -> preview.wake());
            rounds(REBUILD, live, (preview, _) -> ((PawlPreview) preview).rebuild());
            stack.dropSpares();
            rounds(
                    PACKAGE,
                    live,
                    (preview, round) -> preview.addPackage(SMALL_PACKAGES.get(round % SMALL_PACKAGES.size())));
        } finally {
            live.values().forEach(Preview::close);
        }
    }

    private void rounds(Scenario scenario, Map<Contender, Preview> live, BiFunction<Preview, Integer, Sample> work) {
        for (int round = 0; options.wants(scenario) && round < options.runs; round++) {
            for (Contender contender : inTurn(scenario, round)) {
                stack.awaitQuiet();
                record(scenario, contender, work.apply(requireNonNull(live.get(contender)), round));
            }
        }
    }

    /** Each round starts with another contender. */
    private List<Contender> inTurn(Scenario scenario, int round) {
        List<Contender> order = new ArrayList<>(
                options.contenders.stream().filter(scenario::admits).toList());
        Collections.rotate(order, round);
        return order;
    }

    private Optional<Preview> preview(Contender contender, App built) {
        return switch (contender) {
            case PAWL -> Optional.of(new PawlPreview(stack, tenant, built));
            case BAKED -> Optional.of(new BakedTemplate(stack, built, bakedImage));
            case FLOOR -> RunningTemplate.of(stack, built);
            case BUN -> Optional.of(new BunScript(stack, built));
            case PLAIN -> Optional.of(new PlainPipeline(stack, built));
        };
    }

    private void record(Scenario scenario, Contender contender, Sample sample) {
        results.add(network, scenario, app.name(), contender.label(), sample);
    }

    /** A full install, so that no contender is the first to ask the registry for a package. */
    private App withLockfile(App source) {
        Sandbox sandbox = stack.newSandbox();
        try {
            sandbox.files().upload(Baseline.uploads(source.files()));
            if (options.noLockfile) {
                Baseline.run(sandbox, BunScript.INSTALL);
                return source.without(App.LOCKFILE);
            }
            Baseline.run(sandbox, Baseline.NPM_INSTALL + " --package-lock --ignore-scripts");
            return source.with(App.LOCKFILE, sandbox.files().download(SandboxLayout.PROJECT + "/" + App.LOCKFILE));
        } finally {
            stack.e2b().kill(sandbox.id());
        }
    }
}
