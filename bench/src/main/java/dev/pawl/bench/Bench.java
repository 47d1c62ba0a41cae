package dev.pawl.bench;

import dev.pawl.bench.report.Report;
import dev.pawl.bench.report.Results;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import picocli.CommandLine;

/** Runs the chosen parts. Progress goes to stderr and the report to stdout. Exits with 1 if a part failed. */
public final class Bench {
    private static final List<String> METHOD = List.of(
            "Cells hold the median, the range and the number of samples. A first build is timed until / has rendered, and to its verdict.",
            "The baselines end in Pawl's own check of the same pages, in a browser that is warm before the clock starts.",
            "With nothing known, the tenant has built only a static page. For another configuration, it has built the app with two others.",
            "A wake ends, for all, in a request for the page and then a check of it, which Pawl itself does not run on a wake.",
            "Each install starts with an empty cache. The plain pipeline's edit leaves the old server running, so its first poll succeeds.");

    private final Options options;
    private final Results results = new Results(this::save);
    private volatile boolean stopping;

    private Bench(Options options) {
        this.options = options;
    }

    public static void main(String[] arguments) throws IOException {
        var options = new Options();
        CommandLine commandLine = new CommandLine(options).setCaseInsensitiveEnumValuesAllowed(true);
        List<App> apps;
        try {
            commandLine.parseArgs(arguments);
            if (options.help) {
                commandLine.usage(System.out);
                return;
            }
            if (options.runs < 1) {
                throw new IllegalArgumentException("--runs must be at least 1.");
            }
            apps = options.chosenApps();
        } catch (RuntimeException e) {
            System.err.println(e.getMessage());
            System.exit(2);
            return;
        }
        System.exit(new Bench(options).run(apps, "bin/bench " + String.join(" ", arguments)) ? 0 : 1);
    }

    private boolean run(List<App> apps, String command) throws IOException {
        Files.createDirectories(options.json.toAbsolutePath().getParent());
        results.note("`" + command.strip() + "` on " + Runtime.getRuntime().availableProcessors() + " cores ("
                + System.getProperty("os.arch") + "), Java " + Runtime.version().feature() + ".");
        METHOD.forEach(results::note);
        var stack = new Stack(options.properties);
        // A run that is cut short still prints what it has.
        Runtime.getRuntime().addShutdownHook(new Thread(() -> finish(stack)));
        System.err.println("The stack's logs are in " + stack.home().resolve("logs") + " until the run ends.");

        part("warm-up", () -> warmUp(stack));
        if (Stream.of(Scenario.values())
                .anyMatch(scenario -> scenario.comparesContenders() && options.wants(scenario))) {
            apps.forEach(app -> part(app.name(), () -> {
                var comparison = new Comparison(stack, options, results, app);
                options.networks.forEach(
                        network -> part(app.name() + ", " + network.title(), () -> comparison.run(network)));
            }));
        }
        part(Scenario.GATEWAY, () -> new Load(stack, results).gateway());
        part(Scenario.SCALE, () -> new Sizes(stack, results, options.runs).edits());
        part(Scenario.DATA, () -> new DataCost(stack, results, options.runs).run());
        part(Scenario.CALLS, () -> new Sizes(stack, results, options.runs).calls());
        part(Scenario.HEAP, () -> new Load(stack, results).heap());
        part(Scenario.SLEEPING, () -> new Load(stack, results).sleeping());
        return results.failures().isEmpty();
    }

    private void warmUp(Stack stack) {
        if (options.warmUp < 1) {
            return;
        }
        Api tenant = stack.newTenant();
        try (var project = new PawlPreview(stack, tenant, Apps.named(Apps.Name.EXPRESS))) {
            project.firstBuild();
            stack.dropSpares();
        }
        try (var project = new PawlPreview(stack, tenant, Apps.site(80, 0))) {
            project.firstBuild();
            project.brokenEdit();
            IntStream.range(0, options.warmUp).forEach(edit -> project.edit("Warm-up " + edit));
            project.wake();
        }
        stack.dropSpares();
    }

    private void part(Scenario scenario, Runnable work) {
        if (options.wants(scenario)) {
            part(scenario.title(), work);
        }
    }

    /** A part that fails is reported, and the others still run. */
    private void part(String name, Runnable work) {
        if (stopping) {
            return;
        }
        System.err.println("Starting: " + name);
        try {
            work.run();
        } catch (RuntimeException e) {
            if (!stopping) {
                results.fail(name + ": " + e);
            }
        }
    }

    private void save(Results changed, String progress) {
        if (stopping) {
            return;
        }
        System.err.println("  " + progress);
        try {
            Path next = Path.of(options.json + ".next");
            Files.writeString(next, Report.json(changed));
            Files.move(next, options.json, StandardCopyOption.ATOMIC_MOVE);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private void finish(Stack stack) {
        try (stack) {
            synchronized (results) {
                save(results, "Every sample is in " + options.json);
                stopping = true;
                System.out.print(Report.markdown(results));
            }
        }
    }
}
