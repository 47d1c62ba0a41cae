package dev.pawl.activities.spare;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.pawl.activities.framework.Framework;
import dev.pawl.activities.recipe.BareServer;
import dev.pawl.activities.recipe.DependencyRules;
import dev.pawl.activities.recipe.FilesInMemory;
import dev.pawl.activities.recipe.Manifest;
import dev.pawl.activities.site.ImportGraph;
import dev.pawl.activities.site.Outline;
import dev.pawl.domain.Hashes;
import dev.pawl.domain.build.Blueprint;
import dev.pawl.domain.build.Dependencies;
import dev.pawl.domain.build.Footprint;
import dev.pawl.domain.build.RestartRules;
import dev.pawl.domain.project.Settings;
import dev.pawl.domain.version.SourceFiles;
import java.util.Collections;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Takes from a version what a spare could do before it arrives. */
public final class Blueprints {
    private static final int MOST_CONFIGURATION_CHARS = 128 << 10;
    /** What any framework's configuration may import. */
    private static final Pattern HARMLESS =
            Pattern.compile("(?:node:)?(?:path|url|process)|(?:@?tailwind|postcss|daisyui|autoprefixer|tw-animate).*");

    private Blueprints() {}

    /** @param lockfile the one that the install would start from */
    public static Blueprint of(Blueprint plain, SourceFiles files, Settings settings, Optional<byte[]> lockfile) {
        return DependencyRules.of(files, settings, plain.template(), lockfile)
                .map(dependencies -> new Blueprint(
                        plain.template(),
                        plain.base(),
                        dependencies,
                        settings.startCommand() == null && settings.port() == null
                                ? server(files, dependencies).orElse(null)
                                : null))
                .orElse(plain);
    }

    /** What a spare may hold that is to serve both, if they have at least half of their packages in common. */
    static Optional<Blueprint> inCommon(Blueprint one, Blueprint other) {
        Dependencies ours = one.dependencies();
        Dependencies theirs = other.dependencies();
        if (ours == null
                || theirs == null
                || !one.base().equals(other.base())
                || !ours.family().equals(theirs.family())) {
            return Optional.empty();
        }
        Map<String, String> files = files(one);
        files.compute(
                Manifest.FILE, (_, manifest) -> DependencyRules.withOnly(requireNonNull(manifest), theirs.direct()));
        configuration(one).forEach((path, text) -> {
            if (!text.equals(configuration(other).get(path))) {
                files.remove(path);
            }
        });
        Footprint.Packages first = requireNonNull(one.footprint().packages());
        Footprint.Packages second = requireNonNull(other.footprint().packages());
        // Two lockfiles cannot be merged, but one may be the other with more packages.
        Dependencies locking = second.arePartOf(first, true) ? theirs : ours;
        Blueprint common = of(
                one.plain(),
                new FilesInMemory(files),
                Settings.DEFAULTS,
                Optional.ofNullable(locking.files().get(locking.lockfile())).map(text -> text.getBytes(UTF_8)));
        return Stream.of(common, new Blueprint(common.template(), common.base(), common.dependencies(), null))
                .filter(each -> each.dependencies() != null
                        && each.dependencies().direct().size() * 2
                                >= ours.direct().size())
                .filter(each -> Stream.of(one, other)
                        .allMatch(served -> each.footprint().fitFor(served.footprint(), true) != Footprint.Fit.NONE))
                .findFirst();
    }

    /** All that is written into the spare. */
    public static Map<String, String> files(Blueprint blueprint) {
        Map<String, String> files = new TreeMap<>(placeholder(blueprint));
        if (blueprint.dependencies() != null) {
            files.putAll(blueprint.dependencies().files());
        }
        if (blueprint.server() != null) {
            files.putAll(blueprint.server().configuration());
            files.put(Manifest.FILE, blueprint.server().manifest());
        }
        return files;
    }

    /** With no dev server, a static page warms the browser. */
    static Map<String, String> placeholder(Blueprint blueprint) {
        return blueprint.server() == null
                ? Placeholders.STATIC_PAGE
                : blueprint.server().placeholder();
    }

    public static Map<String, String> configuration(Blueprint blueprint) {
        return blueprint.server() == null ? Map.of() : blueprint.server().configuration();
    }

    private static Optional<Blueprint.Server> server(SourceFiles files, Dependencies dependencies) {
        ImportGraph graph = new ImportGraph(files, "");
        boolean readsItsPackage = graph.outlines().values().stream()
                .anyMatch(outline -> outline.traits().contains(Outline.Trait.READS_ITS_PACKAGE));
        BareServer bare = BareServer.of(files, readsItsPackage).orElse(null);
        Framework.Placeholder rule = bare == null ? null : bare.framework().placeholder();
        if (bare == null || rule == null) {
            return Optional.empty();
        }
        Set<String> read = graph.reachedFrom(
                files.paths().stream().filter(Blueprints::isConfiguration).toList());
        Map<String, String> configuration = new TreeMap<>();
        files.readEach(read, (path, content) -> configuration.put(path, new String(content, UTF_8)));
        if (!isSelfContained(configuration, files, graph, rule)) {
            return Optional.empty();
        }
        Map<String, String> inputs = new TreeMap<>(Map.of(Manifest.FILE, bare.input()));
        read.forEach(path -> inputs.put(path, files.hash(path).orElseThrow()));
        return Placeholders.of(rule, files, graph, dependencies.direct().keySet())
                .filter(placeholder -> Collections.disjoint(placeholder.keySet(), read))
                .map(placeholder -> new Blueprint.Server(bare.manifest(), configuration, placeholder, inputs));
    }

    private static boolean isConfiguration(String path) {
        return RestartRules.needsRestart(path) && isShareable(path) && path.matches("(?:src/)?[^/]+");
    }

    private static boolean isShareable(String path) {
        return !path.endsWith(Manifest.FILE) && !("/" + path).contains("/.env");
    }

    /** Whether the server reads no other file of the project as it starts, and a spare can hold these as they are. */
    private static boolean isSelfContained(
            Map<String, String> configuration, SourceFiles files, ImportGraph graph, Framework.Placeholder rule) {
        return configuration.values().stream().mapToInt(String::length).sum() <= MOST_CONFIGURATION_CHARS
                && configuration.entrySet().stream()
                        .allMatch(file -> isShareable(file.getKey())
                                && files.hash(file.getKey()).equals(Optional.of(Hashes.sha256(file.getValue())))
                                && graph.outline(file.getKey()).imports().stream()
                                        .map(Outline.Import::specifier)
                                        .allMatch(specifier -> graph.resolve(file.getKey(), specifier)
                                                        .isPresent()
                                                || HARMLESS.matcher(specifier).matches()
                                                || rule.plugins()
                                                        .matcher(specifier)
                                                        .matches()));
    }
}
