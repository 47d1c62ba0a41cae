package dev.pawl.activities.lint;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Suppliers;
import dev.pawl.activities.diagnosis.LogText;
import dev.pawl.activities.site.Outline;
import dev.pawl.activities.site.SiteMap;
import dev.pawl.core.Resources;
import dev.pawl.core.Texts;
import dev.pawl.core.sandbox.ShellWords;
import dev.pawl.domain.build.Diagnostic;
import dev.pawl.domain.version.ProjectPaths;
import dev.pawl.domain.version.SourceFiles;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Which checkers a version needs, and what their output means. */
final class LintPlan {
    private static final String CHECKERS = new String(Resources.read(LintPlan.class, "lint.sh"), UTF_8);
    private static final int MOST_CONFIGS = 6;
    private static final int MOST_DIAGNOSTICS = 200;
    private static final Pattern SCRIPT = Pattern.compile(".*\\.(?:[cm]?js|jsx)");
    private static final Pattern NOT_THE_APP =
            Pattern.compile("(?:^|/)(?:tests?|__\\w+__|e2e|cypress|vendor|public)/|\\.(?:test|spec|min)\\.");
    private static final Pattern REFERENCE = Pattern.compile("\"path\"\\s*:\\s*\"([^\"]+\\.json)\"");
    private static final Pattern TYPE_ERROR = Pattern.compile("(.+?)\\((\\d{1,7}),\\d+\\): error (TS\\d+: .*)");
    private static final Pattern UNDEFINED = Pattern.compile("(.+?):(\\d{1,7}):\\d+: ('(.+?)' is not defined\\.) .*");

    /** The compiler alone cannot read these. */
    private static final Pattern NEEDS_A_FRAMEWORK = Pattern.compile("Cannot find module '.*\\.(?:vue|svelte|astro)'");

    /** Where a project declares names that no module imports. */
    private static final Pattern DECLARES_GLOBALS =
            Pattern.compile(".*(?:\\.config\\.\\w+|\\.d\\.ts|\\.html|\\.eslintrc.*|\\.oxlintrc\\.json)");

    private final SiteMap site;
    private final SourceFiles files;

    LintPlan(SiteMap site) {
        this.site = site;
        files = site.files();
    }

    /** Empty if there is nothing to check. */
    Optional<String> script() {
        Stream<String> types = Stream.of("tsconfig.json", "jsconfig.json")
                .flatMap(name -> files.named(name).stream())
                .filter(path -> !NOT_THE_APP.matcher(path).find())
                .flatMap(this::typeChecks)
                .limit(MOST_CONFIGS);
        boolean checksNames =
                site.rule(each -> each.autoImports() ? true : null).isEmpty()
                        && files.paths().stream().anyMatch(this::isModule);
        String calls = Stream.concat(checksNames ? Stream.of("names") : Stream.empty(), types)
                .collect(Collectors.joining("\n"));
        return calls.isEmpty() ? Optional.empty() : Optional.of(CHECKERS + calls + "\nexit 0\n");
    }

    /** A configuration that only lists others checks nothing by itself. */
    private Stream<String> typeChecks(String config) {
        String text = files.text(config).orElse("");
        List<String> references =
                REFERENCE.matcher(text).results().map(match -> match.group(1)).toList();
        boolean checksFiles = config.endsWith("tsconfig.json")
                ? references.isEmpty() || text.contains("\"include\"")
                : text.matches("(?s).*\"checkJs\"\\s*:\\s*true.*");
        return Stream.concat(
                        checksFiles ? Stream.of(ProjectPaths.fileName(config)) : Stream.empty(), references.stream())
                .map(each -> "types " + ShellWords.quote(ProjectPaths.folder(config)) + " " + ShellWords.quote(each));
    }

    List<Diagnostic> read(String output) {
        Set<Diagnostic> found = new LinkedHashSet<>();
        Supplier<String> globals = Suppliers.memoize(this::declarations);
        String folder = "";
        for (String line : output.lines().toList()) {
            Matcher type = TYPE_ERROR.matcher(line);
            Matcher name = UNDEFINED.matcher(line);
            if (line.startsWith("pawl: in ")) {
                folder = line.substring("pawl: in ".length());
            } else if (type.matches() && !NEEDS_A_FRAMEWORK.matcher(line).find()) {
                diagnostic(folder, type).ifPresent(found::add);
            } else if (name.matches()
                    && !Pattern.compile("(?<![\\w$])" + Pattern.quote(name.group(4)) + "(?![\\w$])")
                            .matcher(globals.get())
                            .find()) {
                diagnostic(folder, name).filter(each -> isModule(each.file())).ifPresent(found::add);
            }
        }
        return found.stream()
                .sorted(Comparator.comparing(Diagnostic::file).thenComparingInt(Diagnostic::line))
                .limit(MOST_DIAGNOSTICS)
                .toList();
    }

    private Optional<Diagnostic> diagnostic(String folder, MatchResult match) {
        return ProjectPaths.resolve(folder, match.group(1))
                .filter(file -> files.hash(file).isPresent())
                .map(file -> new Diagnostic(
                        file, Integer.parseInt(match.group(2)), Texts.shorten(LogText.relative(match.group(3)), 500)));
    }

    /** A classic script may use any name that another has declared. */
    private boolean isModule(String path) {
        return SCRIPT.matcher(path).matches()
                && !NOT_THE_APP.matcher(path).find()
                && site.graph().outline(path).traits().contains(Outline.Trait.MODULE);
    }

    private String declarations() {
        StringBuilder all = new StringBuilder();
        files.readEach(
                files.paths().stream()
                        .filter(DECLARES_GLOBALS.asMatchPredicate())
                        .limit(100)
                        .toList(),
                (_, content) -> all.append(new String(content, UTF_8)).append('\n'));
        return all.toString();
    }
}
