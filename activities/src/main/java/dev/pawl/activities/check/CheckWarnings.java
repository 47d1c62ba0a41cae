package dev.pawl.activities.check;

import dev.pawl.activities.recipe.Manifest;
import dev.pawl.activities.site.SiteMap;
import dev.pawl.core.sandbox.Observation;
import dev.pawl.core.sandbox.Observation.FailedRequest;
import dev.pawl.core.sandbox.Observation.Look;
import dev.pawl.core.sandbox.Observation.Page;
import dev.pawl.core.sandbox.Observation.Thrown;
import dev.pawl.domain.build.BuildError;
import dev.pawl.domain.build.Findings;
import dev.pawl.domain.build.Places;
import dev.pawl.domain.build.Warning;
import dev.pawl.domain.build.Warning.Code;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** What a check saw that fails no version, and that its author would still want to know. */
record CheckWarnings(SiteMap site, Findings live) {
    /** A page with less text than this may lose most of it to any ordinary edit. */
    private static final int SOME_TEXT = 200;

    private static final int MOST_OF_IT = 5;

    /** A failed version's console and requests mostly repeat its error, so it keeps only word of other origins. */
    Stream<Warning> of(List<Page> pages, boolean passed) {
        Stream<Warning> requests = pages.stream()
                .flatMap(page -> page.failedRequests().stream())
                .filter(request -> passed || request.external())
                .sorted(Comparator.comparing(FailedRequest::external))
                .map(CheckWarnings::request);
        if (!passed) {
            return requests;
        }
        return Stream.of(
                        pages.stream().flatMap(page -> unstyled(page).stream()).limit(1),
                        pages.stream().flatMap(page -> emptied(page).stream()),
                        pages.stream()
                                .filter(page -> page.status() >= 400)
                                .map(page ->
                                        new Warning(Code.REQUEST_FAILED, page.path() + ": status " + page.status())),
                        requests,
                        pages.stream()
                                .flatMap(page -> Stream.concat(
                                        page.exceptions().stream().map(Thrown::message), page.consoleErrors().stream()))
                                .map(text -> new Warning(Code.CONSOLE_ERROR, FaultWording.brief(text))))
                .flatMap(each -> each);
    }

    static Warning broken(BuildError fault) {
        String place = fault.file() == null
                ? ""
                : " (" + Places.in(fault.file(), fault.line()).strip() + ")";
        return new Warning(Code.BROKEN_PAGE, fault.message() + place);
    }

    private static Warning request(FailedRequest request) {
        Code code = request.external() ? Code.EXTERNAL_REQUEST_FAILED : Code.REQUEST_FAILED;
        return new Warning(code, FaultWording.brief(request.place()) + ": " + request.reason());
    }

    private Optional<Warning> emptied(Page page) {
        Findings.Page before = live.pages().get(Judge.keyOf(page));
        int now = page.look() == null ? 0 : page.look().textLength();
        if (before == null || !before.path().equals(page.path()) || page.ending() == Observation.Ending.LEFT_ORIGIN) {
            return Optional.empty();
        }
        boolean isLost = before.textLength() > (now == 0 ? 0 : Math.max(SOME_TEXT, now * MOST_OF_IT));
        return Optional.of(new Warning(
                        Code.CONTENT_LOST,
                        "%s shows %d characters of text, where the live version showed %d. It may be stuck loading."
                                .formatted(page.path(), now, before.textLength())))
                .filter(_ -> isLost);
    }

    private Optional<Warning> unstyled(Page page) {
        Look look = page.look();
        Findings.Page before = live.pages().get(Judge.keyOf(page));
        // Its styles may come from a host that only the sandbox cannot reach.
        if (look == null
                || page.failedRequests().stream()
                        .anyMatch(request ->
                                request.external() && request.url().matches(".*(?:tailwind|bootstrap|unocss).*"))) {
            return Optional.empty();
        }
        if (look.idleClass() != null) {
            return Optional.of(new Warning(
                    Code.UNSTYLED_PAGE,
                    "Classes such as %s have no effect on %s. %s"
                            .formatted(look.idleClass(), page.path(), whyNoTailwind())));
        }
        return Optional.of(
                        new Warning(
                                Code.UNSTYLED_PAGE,
                                page.path()
                                        + " has no styles, and had some in the live version. Is its stylesheet still imported?"))
                .filter(_ -> look.styleRules() == 0 && before != null && before.styleRules() > 0);
    }

    private String whyNoTailwind() {
        Manifest manifest = Manifest.read(site.files(), site.folder() + Manifest.FILE);
        String version = manifest.dependencies().get("tailwindcss");
        if (version == null) {
            return "Tailwind is not among the dependencies.";
        }
        boolean hasPostcss = manifest.json().has("postcss") || hasFile("(?:postcss\\.config|\\.postcssrc).*");
        if (!version.matches("\\D*[23]\\b.*")) {
            return manifest.dependsOn("@tailwindcss/vite") || manifest.dependsOn("@tailwindcss/postcss")
                    ? "Tailwind 4 needs its plugin in the configuration, and an imported stylesheet with @import \"tailwindcss\"."
                    : "Tailwind 4 needs @tailwindcss/vite or @tailwindcss/postcss, and the project has neither.";
        }
        if (!hasPostcss) {
            return "Tailwind 3 runs through PostCSS, and there is no postcss.config.js that names it.";
        }
        return hasFile("tailwind\\.config\\..*")
                ? "The content list in Tailwind's configuration must cover the source files, and the stylesheet with @tailwind must be imported."
                : "There is no tailwind.config.js that lists the source files under content.";
    }

    private boolean hasFile(String name) {
        return site.files().paths().stream()
                .anyMatch(Pattern.compile(Pattern.quote(site.folder()) + name).asMatchPredicate());
    }
}
