package dev.pawl.bench;

import static dev.pawl.bench.Scenario.BROKEN;
import static dev.pawl.bench.Scenario.COLD;
import static dev.pawl.bench.Scenario.EDIT;
import static dev.pawl.bench.Scenario.NEAR;
import static dev.pawl.bench.Scenario.SEEN;
import static dev.pawl.bench.Scenario.WAKE;
import static java.util.Objects.requireNonNull;

import dev.pawl.bench.report.Results;
import dev.pawl.bench.report.Sample;
import dev.pawl.domain.build.SandboxLayout;
import dev.pawl.e2b.client.Sandbox;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Times the contenders in turn on one app. */
final class Comparison {
    private final Stack stack;
    private final Options options;
    private final Results results;
    private final App app;
    private final App nearApp;

    /** Each contender's latest first build of the app, which edits and wakes use. */
    private final Map<Contender, Preview> live = new EnumMap<>(Contender.class);

    private Network network = Network.LOCAL;
    private Api tenant;

    Comparison(Stack stack, Options options, Results results, App source) {
        this.stack = stack;
        this.options = options;
        this.results = results;
        tenant = stack.newTenant();
        app = withLockfile(source);
        nearApp = options.wants(NEAR) ? withLockfile(app.withMorePackages()) : app;
        results.note(app.describe());
    }

    void run(Network chosen) {
        network = chosen;
        stack.use(network);
        try {
            if (Stream.of(COLD, SEEN, NEAR).anyMatch(options::wants)) {
                for (int round = 0; round < options.runs; round++) {
                    firstBuilds(round);
                }
            }
            if (Stream.of(EDIT, BROKEN, WAKE).anyMatch(options::wants)) {
                editsAndWakes();
            }
        } finally {
            stack.use(Network.LOCAL);
            closeLive();
            stack.dropLayers();
            tenant = stack.newTenant();
        }
    }

    private void firstBuilds(int round) {
        closeLive();
        // After a build of the near set, a tenant may know that set too.
        boolean startsAnew = round == 0 || options.wants(COLD) || options.wants(NEAR);
        if (startsAnew) {
            stack.dropLayers();
        }
        for (Contender contender : inTurn(round)) {
            if (contender == Contender.PAWL) {
                pawlsFirstBuilds(startsAnew);
            } else if (options.wants(COLD) || options.wants(SEEN)) {
                Sample sample = buildLive(contender, app);
                record(COLD, contender, sample);
                record(SEEN, contender, sample);
            }
            if (options.wants(NEAR)) {
                try (Preview preview = preview(contender, nearApp)) {
                    record(NEAR, contender, preview.firstBuild());
                    stack.cancelLayers();
                }
            }
        }
    }

    private void pawlsFirstBuilds(boolean asNewTenant) {
        if (asNewTenant) {
            tenant = stack.newTenant();
            record(COLD, Contender.PAWL, buildLive(Contender.PAWL, app));
        }
        if (options.wants(SEEN)) {
            record(SEEN, Contender.PAWL, buildLive(Contender.PAWL, app.renamed()));
        }
    }

    private Sample buildLive(Contender contender, App built) {
        Optional.ofNullable(live.remove(contender)).ifPresent(Preview::close);
        Preview preview = preview(contender, built);
        live.put(contender, preview);
        Sample sample = preview.firstBuild();
        if (options.wants(SEEN) || options.wants(NEAR)) {
            stack.awaitLayers();
        } else {
            stack.cancelLayers();
        }
        return sample;
    }

    private void editsAndWakes() {
        for (Contender contender : options.contenders) {
            if (!live.containsKey(contender)) {
                buildLive(contender, app);
            }
            // A dev server's first hot update is slower than the rest.
            live(contender).edit("Warm-up");
        }
        for (int round = 0; round < options.runs; round++) {
            for (Contender contender : inTurn(round)) {
                // A broken edit is judged against a good one.
                if (options.wants(EDIT) || (options.wants(BROKEN) && contender == Contender.PAWL)) {
                    Waits.rest();
                    results.add(
                            network,
                            EDIT,
                            app.name(),
                            contender.label(),
                            live(contender).edit("Edit " + round));
                }
            }
        }
        if (options.wants(BROKEN) && live.get(Contender.PAWL) instanceof PawlPreview pawl) {
            for (int round = 0; round < options.runs; round++) {
                Waits.rest();
                record(BROKEN, Contender.PAWL, pawl.brokenEdit());
                pawl.edit("Fix " + round);
            }
        }
        for (int round = 0; options.wants(WAKE) && round < options.runs; round++) {
            for (Contender contender : inTurn(round)) {
                Waits.rest();
                record(WAKE, contender, live(contender).wake());
            }
        }
    }

    /** Each round starts with another contender. */
    private List<Contender> inTurn(int round) {
        List<Contender> order = new ArrayList<>(options.contenders);
        Collections.rotate(order, round);
        return order;
    }

    private Preview preview(Contender contender, App built) {
        return switch (contender) {
            case PAWL -> new PawlPreview(stack, tenant, built);
            case TUNED -> new TunedScript(stack, built);
            case PLAIN -> new PlainPipeline(stack, built);
        };
    }

    private Preview live(Contender contender) {
        return requireNonNull(live.get(contender));
    }

    private void closeLive() {
        live.values().forEach(Preview::close);
        live.clear();
    }

    private void record(Scenario scenario, Contender contender, Sample sample) {
        if (options.wants(scenario)) {
            results.add(network, scenario, app.name(), contender.label(), sample);
        }
    }

    /** A full install, so that no contender is the first to ask the registry for a package. */
    private App withLockfile(App source) {
        Sandbox sandbox = stack.newSandbox();
        try {
            sandbox.files().upload(Baseline.uploads(source.files()));
            Baseline.run(sandbox, Baseline.NPM_INSTALL + " --package-lock --ignore-scripts");
            return options.noLockfile
                    ? source.without(App.LOCKFILE)
                    : source.with(App.LOCKFILE, sandbox.files().download(SandboxLayout.PROJECT + "/" + App.LOCKFILE));
        } finally {
            stack.e2b().kill(sandbox.id());
        }
    }
}
