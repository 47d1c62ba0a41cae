package dev.pawl.bench;

import java.nio.file.Path;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The command line. */
@CommandLine.Command(
        name = "bin/bench",
        sortOptions = false,
        description =
                "Times Pawl beside what a good engineer would write on E2B alone, on local sandboxes. Lists take commas.")
final class Options {
    @Parameters(
            arity = "0..1",
            paramLabel = "DIR",
            description = "Time this npm app. It must serve on $PORT, unless it is Vite or Astro.")
    @Nullable
    Path folder;

    @Option(
            names = "--apps",
            split = ",",
            paramLabel = "NAME",
            description = "vite, next, express. Default: all, or none with DIR.")
    Set<Apps.Name> apps = EnumSet.noneOf(Apps.Name.class);

    @Option(
            names = "--scenarios",
            split = ",",
            paramLabel = "NAME",
            description = {
                "For each app: cold, seen, near, config (first builds), edit, package, broken, wake, rebuild.",
                "For Pawl alone: gateway, scale, data, calls, heap, sleeping.",
                "Default: all, or only the first nine with DIR or --apps."
            })
    Set<Scenario> scenarios = EnumSet.noneOf(Scenario.class);

    @Option(
            names = "--contenders",
            split = ",",
            paramLabel = "NAME",
            description = "pawl, baked, floor, bun, plain. Default: all.")
    Set<Contender> contenders = EnumSet.allOf(Contender.class);

    @Option(
            names = "--networks",
            split = ",",
            paramLabel = "NAME",
            description = "local (no added delay), simulated (the cloud's delays). Default: both.")
    Set<Network> networks = EnumSet.allOf(Network.class);

    @Option(names = "--runs", paramLabel = "N", description = "Runs of each timing. Default: 5.")
    int runs = 5;

    @Option(names = "--warm-up", paramLabel = "N", description = "Untimed edits that warm the JVM. Default: 30.")
    int warmUp = 30;

    @Option(names = "--no-lockfile", description = "Give the contenders no lockfile.")
    boolean noLockfile;

    @Option(
            names = "--edit",
            paramLabel = "PATH",
            description = "The file of DIR that edits change. Default: its main page.")
    @Nullable
    String editPath;

    @Option(names = "--set", paramLabel = "PROPERTY=VALUE", description = "A property for the stack.")
    Map<String, String> properties = new HashMap<>();

    @Option(
            names = "--json",
            paramLabel = "FILE",
            description = "Where every sample goes. Default: .tools/bench.json in this checkout.")
    Path json = Path.of(System.getProperty("pawl.root", "."), ".tools", "bench.json");

    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            description = "Show this help.")
    boolean help;

    boolean wants(Scenario scenario) {
        if (!scenarios.isEmpty()) {
            return scenarios.contains(scenario);
        }
        return scenario.comparesContenders() || (folder == null && apps.isEmpty());
    }

    List<App> chosenApps() {
        Stream<Apps.Name> names = apps.isEmpty() && folder == null ? Stream.of(Apps.Name.values()) : apps.stream();
        return Stream.concat(Stream.ofNullable(folder).map(path -> Apps.folder(path, editPath)), names.map(Apps::named))
                .toList();
    }
}
