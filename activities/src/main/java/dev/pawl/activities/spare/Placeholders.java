package dev.pawl.activities.spare;

import static java.util.Objects.requireNonNull;

import dev.pawl.activities.framework.Framework;
import dev.pawl.activities.site.ImportGraph;
import dev.pawl.activities.site.Outline;
import dev.pawl.domain.version.ProjectPaths;
import dev.pawl.domain.version.SourceFiles;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Writes the app that stands in for a project's in a spare. It takes from the project only paths and packages' names. */
final class Placeholders {
    static final Map<String, String> STATIC_PAGE = Map.of("index.html", "<!doctype html><p>pawl-placeholder</p>");

    private static final Pattern COMPONENT =
            Pattern.compile("(?!.*(?:\\.(?:test|spec|stories)\\.|tests?_*/)).*\\.(?:[jt]sx|vue)");
    private static final Pattern PACKAGE_MODULE =
            Pattern.compile("((?:@[\\w.-]+/)?[\\w.-]+)(?:/[\\w/-]+(?:\\.m?js)?)?");

    private Placeholders() {}

    /** Empty if the project is not laid out as the framework's placeholder is. */
    static Optional<Map<String, String>> of(
            Framework.Placeholder rule, SourceFiles files, ImportGraph graph, Set<String> packages) {
        Map<String, String> written = new TreeMap<>();
        for (Framework.PlaceholderFile file : rule.files()) {
            Optional<String> path = Optional.ofNullable(file.path())
                    .or(() -> files.paths().stream()
                            .filter(requireNonNull(file.like()).asMatchPredicate())
                            .min(Comparator.comparingInt(String::length)));
            if (path.isEmpty()) {
                return Optional.empty();
            }
            if (file.with() == null || packages.contains(file.with())) {
                String toRoot =
                        "." + "/..".repeat(ProjectPaths.folders(path.get()).size());
                written.put(path.get(), file.text().replace("$root", toRoot));
            }
        }
        written.replaceAll(
                (_, text) -> text.contains("$imports") ? text.replace("$imports", imports(graph, packages)) : text);
        rule.folders().stream()
                .filter(folder -> !files.beneath(folder).isEmpty())
                .forEach(folder -> written.put(folder + "/pawl-placeholder.txt", ""));
        return Optional.of(written);
    }

    /** Components that this app leaves unused count too, since the next app from the same template may use them. */
    private static String imports(ImportGraph graph, Set<String> packages) {
        Set<String> reached = graph.reachedFrom(List.of("index.html"));
        List<String> modules = graph.outlines().entrySet().stream()
                .filter(file -> reached.contains(file.getKey())
                        || (file.getKey().startsWith("src/")
                                && COMPONENT.matcher(file.getKey()).matches()))
                .flatMap(file -> file.getValue().imports().stream())
                .filter(Outline.Import::isModule)
                .map(each -> PACKAGE_MODULE.matcher(each.specifier()))
                .filter(module -> module.matches() && packages.contains(module.group(1)))
                .map(Matcher::group)
                .distinct()
                .sorted()
                .toList();
        return "const modules = [];\n"
                + IntStream.range(0, modules.size())
                        .mapToObj(index -> "import * as m%d from \"%s\"; modules.push(m%1$d);"
                                .formatted(index, modules.get(index)))
                        .collect(Collectors.joining("\n"));
    }
}
