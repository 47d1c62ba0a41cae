package dev.pawl.activities.site;

import dev.pawl.activities.framework.Framework;
import dev.pawl.activities.recipe.Manifest;
import dev.pawl.domain.build.BuildError;
import dev.pawl.domain.build.Recipe;
import dev.pawl.domain.version.SourceFiles;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What a version's files say about its pages. For one thread. */
public final class SiteMap {
    /** What can change a page that does not import it: a server, a router's table, a configuration. */
    private static final Pattern MAY_CHANGE_ANY_PAGE = Pattern.compile(
            ".*\\.(?:[cm]?[jt]sx?|vue|svelte|astro|json|py|ejs|pug|hbs)|(?:.*/)?(?:\\.env.*|index\\.html)");

    private static final Pattern HOME_FILE =
            Pattern.compile("(?:(?:public|static|client|frontend|web|www|src|views)/)*index\\.html");

    private final SourceFiles files;
    private final Recipe recipe;
    private final String folder;
    private final List<Framework> frameworks;
    private @Nullable ImportGraph graph;
    private @Nullable Map<String, Route> routes;

    public SiteMap(SourceFiles files, Recipe recipe) {
        this.files = files;
        this.recipe = recipe;
        Recipe.FrontEnd frontEnd = recipe.frontEnd();
        folder = frontEnd != null
                ? frontEnd.folder()
                : recipe.folders().size() == 1 ? recipe.folders().getFirst() : "";
        frameworks = Manifest.read(files, folder + Manifest.FILE).frameworks();
    }

    public SourceFiles files() {
        return files;
    }

    /** The folder of the package that has the pages: empty for the root, or with its final slash. */
    public String folder() {
        return folder;
    }

    /** The first of the app's frameworks that has this rule. */
    public <T> Optional<T> rule(Function<Framework, @Nullable T> rule) {
        return frameworks.stream()
                .flatMap(each -> Stream.ofNullable(rule.apply(each)))
                .findFirst();
    }

    public ImportGraph graph() {
        if (graph == null) {
            graph = new ImportGraph(files, folder);
        }
        return graph;
    }

    public Map<String, Route> routes() {
        if (routes == null) {
            routes = new RouteFinder(files, folder, frameworks, graph()).find();
        }
        return routes;
    }

    /** False for an API, which may well have nothing at its root. */
    public boolean hasPage() {
        if (recipe.frontEnd() != null) {
            return rule(Framework::handlers)
                    .filter(handlers -> files.paths().stream()
                            .anyMatch(path -> path.startsWith(folder)
                                    && handlers.matcher(path.substring(folder.length()))
                                            .matches()))
                    .map(_ -> !routes().isEmpty())
                    .orElse(true);
        }
        return recipe.hotReloads() || files.named("index.html").stream().anyMatch(HOME_FILE.asMatchPredicate());
    }

    /** The path that the configuration puts before every page, with no final slash. */
    public String base() {
        return frameworks.stream()
                .filter(each -> each.baseOption() != null)
                .flatMap(each -> Pattern.compile(
                                "\\b" + each.baseOption() + "[\"']?\\s*[:=]\\s*[\"'`](/[\\w/-]*\\w)/?[\"'`]")
                        .matcher(each.configuration(files, folder).orElse(""))
                        .results())
                .map(match -> match.group(1))
                .findFirst()
                .orElse("");
    }

    /** The pages, other than "/", that changes to these files can reach. Those whose own files changed come first. */
    public List<Route> affectedBy(Set<String> changed) {
        List<Route> pages =
                routes().values().stream().filter(Route::isWorthOpening).toList();
        if (pages.isEmpty()) {
            return pages;
        }
        Set<Route> affected = new LinkedHashSet<>(madeOf(pages, changed));
        // With no file changed, the settings were.
        boolean all = changed.isEmpty();
        for (String file : changed) {
            if (affected.size() == pages.size()) {
                break;
            }
            Set<String> users = graph().reaching(file);
            affected.addAll(madeOf(pages, users));
            all |= !graph().outline(file).routes().isEmpty()
                    || (MAY_CHANGE_ANY_PAGE.matcher(file).matches()
                            && madeOf(routes().values(), users).isEmpty());
        }
        if (all) {
            affected.addAll(pages);
        }
        return affected.stream()
                .flatMap(route -> Stream.concat(
                        Stream.ofNullable(route.isDynamic() ? routes().get(route.parent()) : null), Stream.of(route)))
                .filter(Route::isWorthOpening)
                .distinct()
                .toList();
    }

    /** A server in a subfolder names files from there. */
    public BuildError fromRoot(BuildError error) {
        String file = error.file();
        return file == null || files.hash(file).isPresent()
                ? error
                : Stream.concat(Stream.of(folder), recipe.folders().stream())
                        .map(each -> each + file)
                        .filter(path -> files.hash(path).isPresent())
                        .findFirst()
                        .map(path -> error.at(path, error.line()))
                        .orElse(error);
    }

    private static List<Route> madeOf(Collection<Route> routes, Set<String> files) {
        return routes.stream()
                .filter(route -> route.files().stream().anyMatch(files::contains))
                .toList();
    }
}
