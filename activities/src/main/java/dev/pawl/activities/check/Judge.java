package dev.pawl.activities.check;

import dev.pawl.activities.diagnosis.ServerLog;
import dev.pawl.core.sandbox.Observation;
import dev.pawl.core.sandbox.Observation.Ending;
import dev.pawl.core.sandbox.Observation.FailedRequest;
import dev.pawl.core.sandbox.Observation.Page;
import dev.pawl.core.sandbox.Observation.Thrown;
import dev.pawl.domain.build.BuildError;
import dev.pawl.domain.build.ErrorCode;
import dev.pawl.domain.build.Warning;
import dev.pawl.domain.build.Warning.Code;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Decides from an observation whether a version works. */
public final class Judge {
    private static final int MAX_WARNINGS = 10;
    private static final Pattern NEXT_PAGE = Pattern.compile("app/(.*/)?page\\.\\w+$|pages/(?!api/|_).*\\.\\w+$");
    private static final Pattern NEXT_HANDLER = Pattern.compile("/route\\.\\w+$|pages/api/");

    private Judge() {}

    public static CheckResult judge(Observation seen, Function<String, List<String>> filesBeneath) {
        if (seen.exitCode() != null) {
            return new CheckResult(ServerLog.exited(seen.exitCode(), seen.log()), List.of());
        }
        Optional<BuildError> error = seen.pages().stream()
                .flatMap(page -> fault(page, seen, filesBeneath).map(fault -> naming(page, fault)).stream())
                .findFirst();
        List<Warning> warnings = seen.pages().stream()
                .flatMap(page -> warnings(page, error.isEmpty()))
                .distinct()
                .limit(MAX_WARNINGS)
                .toList();
        return new CheckResult(error.orElse(null), warnings);
    }

    /** The causes are in order: each explains those after it. */
    private static Optional<BuildError> fault(
            Page page, Observation seen, Function<String, List<String>> filesBeneath) {
        if (page.ending() == Ending.FAILED && page.status() >= 400) {
            return isAcceptable(page, seen, filesBeneath)
                    ? Optional.empty()
                    : Optional.of(FaultWording.errorStatus(page, seen.log()));
        }
        return page.failedRequests().stream()
                .filter(request -> request.essential() && (request.isScript() || request.status() >= 500))
                .findFirst()
                .map(request -> FaultWording.failedRequest(request, seen.log()))
                .or(() -> page.exceptions().stream()
                        .filter(thrown -> !Excuses.excuse(thrown, page))
                        .findFirst()
                        .map(FaultWording::exception))
                .or(() -> badEnding(page, seen.log()));
    }

    /** A login wall is a working app. So is an API with nothing at its root, or an app whose pages are named. */
    private static boolean isAcceptable(Page page, Observation seen, Function<String, List<String>> filesBeneath) {
        if (page.status() == 401 || page.status() == 403) {
            return true;
        }
        if (!page.path().equals("/") || page.status() >= 500 || FaultWording.lostFile(page)) {
            return false;
        }
        return page.status() != 404 || seen.pages().size() > 1 || !isSite(seen, filesBeneath);
    }

    private static boolean isSite(Observation seen, Function<String, List<String>> filesBeneath) {
        return seen.liveHadPage()
                || switch (seen.server()) {
                    case STATIC, VITE -> true;
                    case NEXT -> !hasOnlyRouteHandlers(filesBeneath);
                    case OTHER -> false;
                };
    }

    private static boolean hasOnlyRouteHandlers(Function<String, List<String>> filesBeneath) {
        List<String> paths = Stream.of("app", "src/app", "pages", "src/pages")
                .flatMap(folder -> filesBeneath.apply(folder).stream())
                .toList();
        return paths.stream().noneMatch(NEXT_PAGE.asPredicate())
                && paths.stream().anyMatch(NEXT_HANDLER.asPredicate());
    }

    private static Optional<BuildError> badEnding(Page page, String log) {
        return switch (page.ending()) {
            case RENDERED, NOT_HTML, LEFT_ORIGIN -> Optional.empty();
            case BLANK -> Excuses.excuseBlank(page) ? Optional.empty() : Optional.of(FaultWording.blank(page));
            case FAILED -> Optional.of(FaultWording.failedLoad(page, log));
            case TIMED_OUT -> Optional.of(FaultWording.timeout(page, log));
            case FROZEN ->
                Optional.of(BuildError.of(
                        ErrorCode.PAGE_TIMEOUT, "The page stopped responding. Look for a loop that never ends."));
            case RELOADING ->
                Optional.of(BuildError.of(ErrorCode.PAGE_TIMEOUT, "The page reloads or redirects without end."));
        };
    }

    private static BuildError naming(Page page, BuildError error) {
        return page.path().equals("/")
                ? error
                : new BuildError(
                        error.code(),
                        "At " + page.path() + ": " + error.message(),
                        error.file(),
                        error.line(),
                        error.packageName(),
                        error.logTail());
    }

    /** A failed version's console and requests mostly repeat its error, so it keeps only word of other origins. */
    private static Stream<Warning> warnings(Page page, boolean passed) {
        Stream<Warning> requests = page.failedRequests().stream()
                .filter(request -> passed || request.external())
                .map(Judge::warning);
        if (!passed) {
            return requests;
        }
        Stream<Warning> status = page.status() >= 400
                ? Stream.of(new Warning(Code.REQUEST_FAILED, page.path() + ": status " + page.status()))
                : Stream.empty();
        Stream<Warning> console = Stream.concat(
                        page.exceptions().stream().map(Thrown::message), page.consoleErrors().stream())
                .map(text -> new Warning(Code.CONSOLE_ERROR, FaultWording.brief(text)));
        return Stream.of(status, requests, console).flatMap(each -> each);
    }

    private static Warning warning(FailedRequest request) {
        Code code = request.external() ? Code.EXTERNAL_REQUEST_FAILED : Code.REQUEST_FAILED;
        return new Warning(code, FaultWording.brief(request.place()) + ": " + request.reason());
    }
}
