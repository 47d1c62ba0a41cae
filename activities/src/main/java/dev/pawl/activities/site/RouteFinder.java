package dev.pawl.activities.site;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.pawl.activities.framework.Framework;
import dev.pawl.activities.recipe.Manifest;
import dev.pawl.domain.version.ProjectPaths;
import dev.pawl.domain.version.SourceFiles;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds an app's pages in its framework's folders, in its router's table, and among its HTML files. */
record RouteFinder(SourceFiles files, String folder, List<Framework> frameworks, ImportGraph graph) {
    static final Pattern NOT_FOR_VISITORS = Pattern.compile(
            "(?:^|/)(?:\\.[^/]+|node_modules|coverage|tests?|__\\w+__|e2e|cypress|fixtures|stories|\\w+-report|emails?)/"
                    + "|\\.(?:test|spec|stories)\\.");

    private static final Pattern NOT_SERVED =
            Pattern.compile("(?:src|views|templates|dist|build|out)/.*|(?:.*/)?(?:404|500)\\.html");
    private static final Pattern HTML_ROOT = Pattern.compile("^(?:public|static|client|www|site)/");

    /** By name. The parts of a route that is declared twice are put together. */
    Map<String, Route> find() {
        List<String> paths = files.paths().stream()
                .filter(path -> path.startsWith(folder))
                .map(path -> path.substring(folder.length()))
                .toList();
        List<Route> declared = Stream.concat(
                        frameworks.stream()
                                .flatMap(each -> each.routes().stream())
                                .flatMap(rule -> byPlace(rule, paths)),
                        inTables())
                .toList();
        // The one page of an app with a router reaches every file, and so would tell nothing about a change.
        Stream<Route> html = htmlFiles(paths)
                .filter(route -> declared.isEmpty() || !route.name().equals(Route.ROOT));
        return Stream.concat(declared.stream(), html)
                .collect(Collectors.toMap(Route::name, route -> route, RouteFinder::together, LinkedHashMap::new));
    }

    private Stream<Route> byPlace(Framework.FileRoutes rule, List<String> paths) {
        List<String> parts = paths.stream()
                .filter(path -> isNamed(rule.wrappers(), path) || isNamed(rule.companions(), path))
                .toList();
        List<String> pages =
                paths.stream().filter(rule.page().asMatchPredicate()).toList();
        Set<String> notPages = new HashSet<>();
        Pattern containing = rule.containing();
        if (containing != null) {
            files.readEach(pages.stream().map(folder::concat).toList(), (path, content) -> {
                if (!containing.matcher(new String(content, UTF_8)).find()) {
                    notPages.add(path);
                }
            });
        }
        return pages.stream().filter(page -> !notPages.contains(folder + page)).map(page -> {
            String route = rule.page().matcher(page).replaceFirst("$1");
            String own = ProjectPaths.folder(page);
            Stream<String> around = parts.stream()
                    .filter(part -> isNamed(rule.wrappers(), part)
                            ? own.startsWith(ProjectPaths.folder(part))
                            : own.equals(ProjectPaths.folder(part)));
            return new Route(
                    Route.nameOf(rule.dotsAreSlashes() ? route.replace('.', '/') : route),
                    Stream.concat(Stream.of(page), around).map(folder::concat).collect(Collectors.toSet()),
                    rule.inPage(),
                    false);
        });
    }

    private Stream<Route> inTables() {
        Manifest manifest = Manifest.read(files, folder + Manifest.FILE);
        if (manifest.dependencies().keySet().stream().noneMatch(name -> name.matches(".*(?:router|wouter).*"))
                || frameworks.stream().anyMatch(each -> !each.routes().isEmpty())) {
            return Stream.empty();
        }
        boolean afterHash = graph.outlines().values().stream()
                .anyMatch(each -> each.traits().contains(Outline.Trait.HASH_ROUTER));
        return graph.outlines().entrySet().stream()
                .filter(file -> file.getKey().startsWith(folder)
                        && !NOT_FOR_VISITORS.matcher(file.getKey()).find())
                .flatMap(file -> file.getValue().routes().stream().map(entry -> {
                    String name = Route.nameOf(entry.path());
                    return new Route(
                            afterHash && !name.equals(Route.ROOT) ? "/#" + name : name,
                            filesOf(entry, file.getKey()),
                            true,
                            false);
                }));
    }

    private Set<String> filesOf(RouterTable.Entry entry, String table) {
        Stream<String> imported = graph.outline(table).imports().stream()
                .filter(each -> entry.words().contains(each.specifier())
                        || each.names().stream().anyMatch(entry.words()::contains))
                .map(Outline.Import::specifier);
        Stream<String> named = entry.words().stream()
                .filter(ImportGraph.SOURCE.asMatchPredicate())
                .map("./"::concat);
        return Stream.concat(imported, named)
                .flatMap(specifier -> graph.resolve(table, specifier).stream())
                .collect(Collectors.toSet());
    }

    private Stream<Route> htmlFiles(List<String> paths) {
        return paths.stream()
                .filter(path -> path.endsWith(".html")
                        && graph.outline(folder + path).traits().contains(Outline.Trait.WHOLE_DOCUMENT))
                .filter(path -> !NOT_FOR_VISITORS.matcher(path).find()
                        && !NOT_SERVED.matcher(path).matches())
                .map(path -> {
                    String served = HTML_ROOT.matcher(path).replaceFirst("");
                    String name = "/" + served.replaceFirst("(?<=^|/)index\\.html$", "");
                    return new Route(
                            name, Set.of(folder + path), false, served.contains("/") && !served.startsWith("pages/"));
                });
    }

    private static boolean isNamed(@Nullable Pattern names, String path) {
        return names != null && names.matcher(ProjectPaths.fileName(path)).matches();
    }

    private static Route together(Route one, Route other) {
        Set<String> both = new HashSet<>(one.files());
        both.addAll(other.files());
        return new Route(one.name(), both, one.inPage(), one.stray());
    }
}
