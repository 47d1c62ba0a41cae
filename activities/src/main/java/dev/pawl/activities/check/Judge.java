package dev.pawl.activities.check;

import dev.pawl.activities.check.Observation.Ending;
import dev.pawl.activities.check.Observation.FailedRequest;
import dev.pawl.activities.check.Observation.Page;
import dev.pawl.activities.check.Observation.Thrown;
import dev.pawl.activities.diagnosis.ServerLog;
import dev.pawl.domain.BuildError;
import dev.pawl.domain.ErrorCode;
import dev.pawl.domain.Warning;
import dev.pawl.domain.Warning.Code;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Decides from an observation whether a version works. */
final class Judge {
    private static final int MAX_WARNINGS = 10;

    private Judge() {}

    static Verdict judge(Observation seen) {
        if (seen.exitCode() != null) {
            return new Verdict(ServerLog.exited(seen.exitCode(), seen.log()), List.of());
        }
        Optional<BuildError> error = seen.pages().stream()
                .flatMap(page -> fault(page, seen).map(fault -> naming(page, fault)).stream())
                .findFirst();
        List<Warning> warnings = seen.pages().stream()
                .flatMap(page -> warnings(page, error.isEmpty()))
                .distinct()
                .limit(MAX_WARNINGS)
                .toList();
        return new Verdict(error.orElse(null), warnings);
    }

    /** The causes are in order: each explains those after it. */
    private static Optional<BuildError> fault(Page page, Observation seen) {
        if (page.ending() == Ending.FAILED && page.status() >= 400) {
            return isAcceptable(page, seen) ? Optional.empty() : Optional.of(Explain.errorStatus(page, seen.log()));
        }
        return page.failedRequests().stream()
                .filter(request -> request.essential() && (request.isScript() || request.status() >= 500))
                .findFirst()
                .map(request -> Explain.failedRequest(request, seen.log()))
                .or(() -> page.exceptions().stream()
                        .filter(thrown -> !Excuses.excuse(thrown, page))
                        .findFirst()
                        .map(Explain::exception))
                .or(() -> badEnding(page, seen.log()));
    }

    /** A login wall is a working app. So is an API with nothing at its root, or an app whose pages are named. */
    private static boolean isAcceptable(Page page, Observation seen) {
        if (page.status() == 401 || page.status() == 403) {
            return true;
        }
        if (!page.path().equals("/") || page.status() >= 500 || Explain.lostFile(page)) {
            return false;
        }
        return !seen.servesPages() || seen.pages().size() > 1;
    }

    private static Optional<BuildError> badEnding(Page page, String log) {
        return switch (page.ending()) {
            case RENDERED, NOT_HTML, LEFT_ORIGIN -> Optional.empty();
            case BLANK -> Excuses.excuseBlank(page) ? Optional.empty() : Optional.of(Explain.blank(page));
            case FAILED -> Optional.of(Explain.failedLoad(page, log));
            case TIMED_OUT -> Optional.of(Explain.timeout(page, log));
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
                .map(text -> new Warning(Code.CONSOLE_ERROR, Explain.brief(text)));
        return Stream.of(status, requests, console).flatMap(each -> each);
    }

    private static Warning warning(FailedRequest request) {
        Code code = request.external() ? Code.EXTERNAL_REQUEST_FAILED : Code.REQUEST_FAILED;
        return new Warning(code, Explain.brief(request.place()) + ": " + request.reason());
    }
}
