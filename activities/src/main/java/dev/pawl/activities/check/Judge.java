package dev.pawl.activities.check;

import dev.pawl.activities.diagnosis.ServerLog;
import dev.pawl.activities.framework.Framework;
import dev.pawl.activities.site.Outline;
import dev.pawl.activities.site.Route;
import dev.pawl.activities.site.SiteMap;
import dev.pawl.core.sandbox.Observation;
import dev.pawl.core.sandbox.Observation.FailedRequest;
import dev.pawl.core.sandbox.Observation.Page;
import dev.pawl.domain.build.BuildError;
import dev.pawl.domain.build.ErrorCode;
import dev.pawl.domain.build.Findings;
import dev.pawl.domain.build.Warning;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Decides whether a version works, from what the sidecar saw, the version's files, and what is stored about live.
 *
 * @param changed the files that differ from live's, which are all of them if nothing is live
 * @param live null if nothing is live
 */
public record Judge(
        SiteMap site, Set<String> changed, @Nullable Findings live) {
    private static final int MAX_ERRORS = 10;
    private static final int MAX_WARNINGS = 10;

    /** A page, or an API call that one made. Its key is the same in every version. */
    private record Subject(String key, Findings.Page state, List<BuildError> faults, Weight weight) {}

    private enum Weight {
        FAILS,
        FAILS_UNLESS_LIVE_DOES,
        WARNS
    }

    public CheckResult judge(Observation seen) {
        List<Page> pages = seen.pages().stream().filter(page -> !isAbsent(page)).toList();
        List<Subject> subjects =
                pages.stream().flatMap(page -> subjects(page, seen)).toList();
        List<Subject> failing = subjects.stream().filter(this::fails).toList();
        List<BuildError> ofServers = serverFaults(site, seen.exitCode(), seen.log());
        List<BuildError> errors = withMissingImports(
                ofServers.isEmpty()
                        ? failing.stream().flatMap(each -> each.faults.stream()).toList()
                        : ofServers);
        boolean mayBeOld =
                ofServers.isEmpty() && failing.stream().allMatch(each -> each.weight == Weight.FAILS_UNLESS_LIVE_DOES);

        Findings findings = new Findings(
                pages.stream().map(Page::path).distinct().toList(),
                errors,
                known().pages(),
                mayBeOld && live != null
                        ? failing.stream().map(Subject::key).distinct().toList()
                        : List.of());
        Stream<Warning> broken = subjects.stream()
                .filter(each -> !each.faults.isEmpty() && !fails(each))
                .map(each -> CheckWarnings.broken(each.faults.getFirst()));
        Stream<Warning> others = new CheckWarnings(site, known()).of(pages, errors.isEmpty());
        return new CheckResult(
                findings.withPages(states(subjects, pages)),
                Stream.concat(broken.limit(MAX_WARNINGS / 2), others)
                        .distinct()
                        .limit(MAX_WARNINGS)
                        .toList());
    }

    /** What the server's processes show, whatever the pages do. */
    public static List<BuildError> serverFaults(SiteMap site, @Nullable Integer exitCode, String log) {
        List<BuildError> compiling = site.rule(Framework::compiler)
                .map(compiler -> ServerLog.compileErrors(log, compiler))
                .orElse(List.of());
        Optional<BuildError> death =
                exitCode == null ? ServerLog.death(log) : Optional.of(ServerLog.exited(exitCode, log));
        return (compiling.isEmpty() ? death.stream() : compiling.stream())
                .map(site::fromRoot)
                .toList();
    }

    /** For a version that is live already: only whether its server has come back to it. */
    public static Optional<BuildError> whyNotServing(Observation seen) {
        if (seen.exitCode() != null) {
            return Optional.of(ServerLog.exited(seen.exitCode(), seen.log()));
        }
        Page root = seen.pages().getFirst();
        boolean threw = root.exceptions().stream()
                .anyMatch(thrown -> thrown.kind() != Observation.Thrown.Kind.REJECTED && !Excuses.excuse(thrown, root));
        return threw || (root.ending() == Observation.Ending.FAILED && root.status() / 100 != 4)
                ? PageFaults.of(root, seen.log()).stream().findFirst()
                : Optional.empty();
    }

    /** A route may be served under another path, or only for data that does not exist yet. */
    private static boolean isAbsent(Page page) {
        return page.route() != null && !page.linked() && page.status() == 404;
    }

    private Stream<Subject> subjects(Page page, Observation seen) {
        String key = keyOf(page);
        Route route = page.route() == null ? null : site.routes().get(key);
        List<BuildError> faults = (isAcceptable(page, seen) ? List.<BuildError>of() : PageFaults.of(page, seen.log()))
                .stream()
                        .map(fault -> withFile(site.fromRoot(fault), key))
                        .map(fault -> page.path().equals(Route.ROOT)
                                ? fault
                                : fault.withMessage("At " + page.path() + ": " + fault.message()))
                        .toList();
        Observation.Look look = Objects.requireNonNullElse(page.look(), new Observation.Look(0, 0, null));
        var state = new Findings.Page(page.path(), !faults.isEmpty(), look.textLength(), look.styleRules());
        Stream<Subject> calls = page.failedRequests().stream()
                .filter(call -> faults.isEmpty() && call.isData() && !call.external() && call.status() >= 500)
                .flatMap(call ->
                        PageFaults.ofCall(call, page)
                                .map(site::fromRoot)
                                .map(fault -> subject(call, key, fault))
                                .stream());
        return Stream.concat(Stream.of(new Subject(key, state, faults, weigh(route, page, faults))), calls);
    }

    /** An app's first version may lack a database or a signed-in user, and its pages may allow for that. */
    private Subject subject(FailedRequest call, String caller, BuildError fault) {
        boolean isInTheCode =
                fault.code() != ErrorCode.RUNTIME_ERROR || fault.message().contains("ReferenceError");
        Weight weight = isInTheCode || (live != null && call.method().equals("GET"))
                ? Weight.FAILS_UNLESS_LIVE_DOES
                : Weight.WARNS;
        return new Subject(
                call.method() + " " + call.place(), new Findings.Page(caller, true, 0, 0), List.of(fault), weight);
    }

    /** "/" and the pages that the settings name have no route here. */
    private Weight weigh(@Nullable Route route, Page page, List<BuildError> faults) {
        if (route == null || faults.isEmpty()) {
            return Weight.FAILS;
        }
        boolean isEdited = live != null && route.files().stream().anyMatch(changed::contains);
        boolean isBlank = faults.getFirst().code() == ErrorCode.BLANK_PAGE;
        boolean needsContext = route.files().stream()
                .anyMatch(file -> site.graph().outline(file).traits().contains(Outline.Trait.NEEDS_CONTEXT));
        boolean lacksAValue =
                faults.stream().allMatch(fault -> fault.message().matches("(?s).*TypeError.*(?:null|undefined).*"));
        // Opened by itself and with nobody signed in, such a page fails as no visitor would see it fail.
        boolean isUnfair = isBlank
                ? needsContext || !page.linked()
                : !page.linked() && ((needsContext && lacksAValue) || (route.stray() && !isEdited));
        if (isUnfair && !hasShownText(route.name())) {
            return Weight.WARNS;
        }
        return faults.stream().anyMatch(fault -> changed.contains(Objects.toString(fault.file(), "")))
                        || (isEdited && !known().pages().containsKey(route.name()))
                ? Weight.FAILS
                : Weight.FAILS_UNLESS_LIVE_DOES;
    }

    private boolean fails(Subject subject) {
        return !subject.faults.isEmpty()
                && switch (subject.weight) {
                    case FAILS -> true;
                    case FAILS_UNLESS_LIVE_DOES -> !known().hasBroken(subject.key);
                    case WARNS -> false;
                };
    }

    /** A login wall is a working app. So is an API with nothing at its root, or an app whose pages are named. */
    private boolean isAcceptable(Page page, Observation seen) {
        if (!PageFaults.hasErrorStatus(page) || page.status() >= 500 || FaultWording.lostFile(page)) {
            return false;
        }
        if (page.status() == 401 || page.status() == 403) {
            String body = Objects.toString(page.body(), "");
            return site.rule(Framework::errorPage)
                    .filter(own -> own.matcher(body).find())
                    .isEmpty();
        }
        if (!page.path().equals(Route.ROOT)) {
            return page.route() != null;
        }
        List<Page> named = seen.pages().stream()
                .skip(1)
                .filter(other -> other.route() == null)
                .toList();
        // Naming an API route does not say that the home page may go.
        boolean mayBeMissing = hasShownText(Route.ROOT)
                ? named.stream().anyMatch(other -> other.ending() == Observation.Ending.RENDERED)
                : !named.isEmpty() || !site.hasPage();
        return page.status() != 404 || mayBeMissing;
    }

    private boolean hasShownText(String key) {
        Findings.Page before = known().pages().get(key);
        return before != null && !before.broken() && before.textLength() > 0;
    }

    /** An error inside a library or a framework is still about the code that it was running. */
    private BuildError withFile(BuildError fault, String key) {
        boolean isThePages = fault.code() == ErrorCode.RUNTIME_ERROR
                || (fault.code() == ErrorCode.HTTP_ERROR && !key.equals(Route.ROOT));
        if (fault.file() != null || !isThePages) {
            return fault;
        }
        Set<String> own =
                Optional.ofNullable(site.routes().get(key)).map(Route::files).orElse(Set.of());
        return Stream.of(changed, own)
                .map(files -> files.stream()
                        .filter(file -> file.matches(".*\\.(?:[jt]sx?|vue|svelte)"))
                        .toList())
                .filter(files -> files.size() == 1)
                .findFirst()
                .map(files -> fault.at(files.getFirst(), null))
                .orElse(fault);
    }

    /** A compiler stops at a file's first import that it cannot find. One fault on several pages is one error. */
    private List<BuildError> withMissingImports(List<BuildError> errors) {
        Set<List<String>> places = new HashSet<>();
        return Stream.concat(errors.stream(), MissingImports.beside(errors, site, changed))
                .filter(error -> places.add(List.of(
                        error.code().name(),
                        error.line() == null ? error.message() : error.file() + ":" + error.line())))
                .limit(MAX_ERRORS)
                .toList();
    }

    /** An API call that no longer fails leaves no trace, so it counts as mended once its page has been seen without it. */
    private Map<String, Findings.Page> states(List<Subject> subjects, List<Page> pages) {
        Map<String, Findings.Page> states = new HashMap<>();
        known().pages().forEach((key, state) -> {
            if (!key.startsWith("/") && pages.stream().map(Judge::keyOf).anyMatch(state.path()::equals)) {
                states.put(key, new Findings.Page(state.path(), false, 0, 0));
            }
        });
        subjects.forEach(each -> states.put(each.key, each.state));
        return states;
    }

    static String keyOf(Page page) {
        return Objects.requireNonNullElse(page.route(), page.path());
    }

    private Findings known() {
        return Objects.requireNonNullElse(live, Findings.NONE);
    }
}
