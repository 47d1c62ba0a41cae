package dev.pawl.activities.check;

import dev.pawl.activities.diagnosis.ServerLog;
import dev.pawl.activities.diagnosis.Specifiers;
import dev.pawl.activities.recipe.Manifest;
import dev.pawl.activities.site.SiteMap;
import dev.pawl.domain.build.BuildError;
import dev.pawl.domain.build.ErrorCode;
import dev.pawl.domain.version.ProjectPaths;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Finds the other imports that lead nowhere, in a version that has failed on one. */
final class MissingImports {
    private static final Set<ErrorCode> STOP_A_COMPILER =
            Set.of(ErrorCode.MISSING_FILE, ErrorCode.MISSING_PACKAGE, ErrorCode.SYNTAX_ERROR, ErrorCode.MISSING_EXPORT);

    /** Not an alias, a scheme, or a part of Node. */
    private static final Pattern PACKAGE =
            Pattern.compile("(?!(?:assert|async_hooks|buffer|child_process|cluster|crypto|dns|events|fs"
                    + "|https?2?|module|net|os|path|perf_hooks|process|querystring|readline|stream|timers|tls|url|util|vm|worker_threads|zlib"
                    + "|server-only|client-only)(?:/|$))(?:@[\\w.-]+/)?\\w[^:]*");

    /** What a framework writes for itself. */
    private static final Pattern GENERATED = Pattern.compile("[$+]types|\\.gen\\b|generated");

    private MissingImports() {}

    static Stream<BuildError> beside(List<BuildError> errors, SiteMap site, Set<String> changed) {
        if (errors.stream().noneMatch(error -> STOP_A_COMPILER.contains(error.code()))) {
            return Stream.empty();
        }
        List<String> failed = errors.stream()
                .flatMap(error -> Stream.ofNullable(error.file()))
                .toList();
        List<String> entries = Stream.of(
                        failed.stream(),
                        Stream.of(site.folder() + "index.html"),
                        site.routes().values().stream().flatMap(route -> route.files().stream()))
                .flatMap(each -> each)
                .toList();
        return site.graph().reachedFrom(entries).stream()
                .filter(file -> changed.contains(file) || failed.contains(file))
                .flatMap(file -> in(file, site));
    }

    private static Stream<BuildError> in(String file, SiteMap site) {
        List<Manifest> manifests = site.files().named(Manifest.FILE).stream()
                .filter(path -> file.startsWith(ProjectPaths.folder(path)))
                .map(path -> Manifest.read(site.files(), path))
                .toList();
        return site.graph().outline(file).imports().stream()
                .filter(each -> each.isModule()
                        && !GENERATED.matcher(each.specifier()).find()
                        && site.graph().resolve(file, each.specifier()).isEmpty())
                .filter(each ->
                        each.specifier().matches("(?:\\.\\.?|@)/.*") || isUndeclared(each.specifier(), manifests))
                .map(each -> ServerLog.missing(each.specifier()).at(file, each.line()));
    }

    private static boolean isUndeclared(String specifier, List<Manifest> manifests) {
        return PACKAGE.matcher(specifier).matches()
                && Specifiers.packageOf(specifier)
                        .filter(name -> manifests.stream().noneMatch(manifest -> manifest.dependsOn(name)))
                        .isPresent();
    }
}
