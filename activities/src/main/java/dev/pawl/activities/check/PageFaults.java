package dev.pawl.activities.check;

import dev.pawl.core.sandbox.Observation.Ending;
import dev.pawl.core.sandbox.Observation.FailedRequest;
import dev.pawl.core.sandbox.Observation.Page;
import dev.pawl.domain.build.BuildError;
import dev.pawl.domain.build.ErrorCode;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/** What is wrong with one page, by itself. Whether that fails the version is for the {@link Judge}. */
final class PageFaults {
    private static final Pattern LOCALHOST = Pattern.compile("https?://(?:localhost|127\\.0\\.0\\.1|0\\.0\\.0\\.0)\\b");

    private PageFaults() {}

    /** The kinds of cause are in order: each explains those after it. */
    static List<BuildError> of(Page page, String log) {
        if (hasErrorStatus(page)) {
            return List.of(FaultWording.errorStatus(page, log));
        }
        List<BuildError> requests = page.failedRequests().stream()
                .filter(request -> request.essential() && (request.isScript() || request.status() >= 500))
                .map(request -> FaultWording.failedRequest(request, log))
                .toList();
        List<BuildError> exceptions = page.exceptions().stream()
                .filter(thrown -> !Excuses.excuse(thrown, page))
                .map(FaultWording::exception)
                .toList();
        return !requests.isEmpty()
                ? requests
                : !exceptions.isEmpty()
                        ? exceptions
                        : badEnding(page, log).stream().toList();
    }

    static boolean hasErrorStatus(Page page) {
        return page.ending() == Ending.FAILED && page.status() >= 400;
    }

    /** The error in the app's own source that made one of the page's API calls fail. */
    static Optional<BuildError> ofCall(FailedRequest call, Page page) {
        return FaultWording.fromServer(call.body(), page.log(), "")
                .filter(error -> error.file() != null)
                .map(error -> error.withMessage("At " + FaultWording.brief(call.place()) + ": " + error.message()));
    }

    private static Optional<BuildError> badEnding(Page page, String log) {
        return switch (page.ending()) {
            case RENDERED, NOT_HTML -> Optional.empty();
            case LEFT_ORIGIN ->
                Optional.ofNullable(page.body())
                        .filter(url -> LOCALHOST.matcher(url).lookingAt())
                        .map(FaultWording::leftForLocalhost);
            case BLANK -> Optional.of(FaultWording.blank(page));
            case FAILED -> Optional.of(FaultWording.failedLoad(page, log));
            case TIMED_OUT -> Optional.of(FaultWording.timeout(page, log));
            case FROZEN ->
                Optional.of(BuildError.of(
                        ErrorCode.PAGE_TIMEOUT, "The page stopped responding. Look for a loop that never ends."));
            case RELOADING ->
                Optional.of(BuildError.of(ErrorCode.PAGE_TIMEOUT, "The page reloads or redirects without end."));
        };
    }
}
