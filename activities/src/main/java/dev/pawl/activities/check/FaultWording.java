package dev.pawl.activities.check;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import com.google.re2j.Matcher;
import com.google.re2j.Pattern;
import dev.pawl.activities.diagnosis.LogText;
import dev.pawl.activities.diagnosis.ServerLog;
import dev.pawl.activities.diagnosis.Specifiers;
import dev.pawl.core.Texts;
import dev.pawl.core.sandbox.Observation.FailedRequest;
import dev.pawl.core.sandbox.Observation.Page;
import dev.pawl.core.sandbox.Observation.Source;
import dev.pawl.core.sandbox.Observation.Thrown;
import dev.pawl.domain.build.BuildError;
import dev.pawl.domain.build.ErrorCode;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Words a fault that the judge has found as an error that a model can act on. */
final class FaultWording {
    private static final int MAX_MESSAGE_CHARS = 600;
    private static final int MAX_STACK_LINES = 12;

    private static final Pattern NO_EXPORT =
            Pattern.compile("requested module '(.+?)(?:\\?.*)?' does not provide an export named '(.+)'");
    private static final Pattern WEBPACK_NO_EXPORT = Pattern.compile("\\./(.+)\nAttempted import error: (.+)");
    private static final Pattern NO_MODULE =
            Pattern.compile("(?:Failed to resolve module specifier|Cannot find module) [\"'](.+?)[\"']");
    private static final Pattern BUNDLED_PACKAGE = Pattern.compile("/\\.?vite/deps/(@[^_]+_)?([^_]+?)(?:_.*)?\\.js$");

    private FaultWording() {}

    static BuildError errorStatus(Page page, String log) {
        String text = ErrorPages.text(page.body());
        if (lostFile(page)) {
            return BuildError.of(
                    ErrorCode.MISSING_FILE, brief(text.lines().findFirst().orElse(text)));
        }
        if (page.status() >= 500) {
            return fromServer(page.body(), page.log(), log).orElseGet(() -> status(page, text));
        }
        return page.path().equals("/") && page.status() == 404
                ? BuildError.of(
                        ErrorCode.HTTP_ERROR,
                        "There is no page at /: it answered 404. Add one, or name the app's pages in checkPaths.")
                : status(page, text);
    }

    /** Express answers 404 when a route sends a file that does not exist. */
    static boolean lostFile(Page page) {
        return page.status() == 404 && ErrorPages.text(page.body()).contains("ENOENT: no such file");
    }

    static BuildError failedRequest(FailedRequest request, String log) {
        String path = brief(request.place());
        if (request.status() >= 500) {
            BuildError error = fromServer(request.body(), log, "")
                    .orElseGet(() -> withLog(
                            BuildError.of(ErrorCode.COMPILE_ERROR, path + " answered " + request.status() + "."), log));
            return at(error, request.source());
        }
        BuildError error = request.status() == 0 || request.reason().startsWith("net::")
                ? withLog(BuildError.of(ErrorCode.HTTP_ERROR, path + " did not load: " + request.reason() + "."), log)
                : BuildError.of(
                        ErrorCode.MISSING_FILE,
                        "Cannot load " + path + " (" + request.reason() + "). Write that file, or correct the path.");
        return at(error, request.source());
    }

    static BuildError exception(Thrown thrown) {
        String stack = thrown.stack()
                .lines()
                .limit(MAX_STACK_LINES)
                .map(FaultWording::brief)
                .collect(joining("\n"));
        return at(classify(thrown), thrown.source()).withLog(stack);
    }

    static BuildError blank(Page page) {
        String clues = Stream.of(
                        page.exceptions().stream().map(Thrown::message),
                        page.failedRequests().stream().map(request -> request.place() + ": " + request.reason()),
                        page.consoleErrors().stream())
                .flatMap(each -> each)
                .limit(MAX_STACK_LINES)
                .map(FaultWording::brief)
                .collect(joining("\n"));
        return BuildError.of(ErrorCode.BLANK_PAGE).withLog(clues.isEmpty() ? null : clues);
    }

    static BuildError leftForLocalhost(String url) {
        return BuildError.of(
                ErrorCode.HTTP_ERROR,
                brief("The page sends visitors to " + url.split("[?#]", 2)[0]
                        + ", where the app does not listen. Use a path with no host."));
    }

    static BuildError failedLoad(Page page, String log) {
        String overlay = page.overlay();
        BuildError plain = overlay == null
                ? BuildError.of(ErrorCode.HTTP_ERROR, "The page did not load: " + page.body() + ".")
                : BuildError.of(ErrorCode.COMPILE_ERROR, brief(overlay));
        return fromServer(null, page.log(), "").orElseGet(() -> withLog(plain, log));
    }

    static BuildError timeout(Page page, String log) {
        String waiting = page.pending().isEmpty() ? "" : " It was waiting for " + String.join(", ", page.pending());
        return withLog(BuildError.of(ErrorCode.PAGE_TIMEOUT, brief(ErrorCode.PAGE_TIMEOUT.summary() + waiting)), log);
    }

    static String brief(String text) {
        return Texts.shorten(LogText.relative(LogText.clean(text)).strip(), MAX_MESSAGE_CHARS);
    }

    /** An error page is about this very request, so it comes before the log, whose last error may be another's. */
    static Optional<BuildError> fromServer(@Nullable String body, String visitLog, String trialLog) {
        return Stream.of(ErrorPages.asLog(body), visitLog, trialLog)
                .flatMap(text -> ServerLog.find(text).stream())
                .reduce((first, later) -> first.file() == null && later.code() == first.code() ? later : first)
                .or(() -> unexported(trialLog));
    }

    /** Webpack only warns of a missing export. The page then fails with an error that names no file. */
    private static Optional<BuildError> unexported(String log) {
        Matcher warning = WEBPACK_NO_EXPORT.matcher(LogText.clean(log));
        return warning.find()
                ? Optional.of(BuildError.of(ErrorCode.MISSING_EXPORT, brief(requireNonNull(warning.group(2))))
                        .at(warning.group(1), null))
                : Optional.empty();
    }

    private static BuildError status(Page page, String text) {
        String said = text.isEmpty()
                ? ServerLog.headline(page.log()).map(": "::concat).orElse(".")
                : ": " + text;
        return withLog(
                BuildError.of(ErrorCode.HTTP_ERROR, brief("The app answered " + page.status() + said)), page.log());
    }

    private static BuildError classify(Thrown thrown) {
        Matcher noExport = NO_EXPORT.matcher(thrown.message());
        if (noExport.find()) {
            String url = requireNonNull(noExport.group(1));
            Optional<String> dependency = url.contains("/node_modules/") ? packageOf(url) : Optional.empty();
            String module = dependency.orElse(url.replaceFirst("^/", ""));
            return BuildError.of(
                            ErrorCode.MISSING_EXPORT, brief(module + " does not export " + noExport.group(2) + "."))
                    .inPackage(dependency.orElse(null));
        }
        String message = brief(thrown.message());
        Matcher noModule = NO_MODULE.matcher(message);
        if (noModule.find()) {
            Optional<String> dependency = packageOf(requireNonNull(noModule.group(1)));
            return BuildError.of(dependency.isPresent() ? ErrorCode.MISSING_PACKAGE : ErrorCode.MISSING_FILE, message)
                    .inPackage(dependency.orElse(null));
        }
        boolean notParsed = message.startsWith("SyntaxError") && !message.contains("JSON");
        return BuildError.of(notParsed ? ErrorCode.SYNTAX_ERROR : ErrorCode.RUNTIME_ERROR, message);
    }

    /** Vite names a bundled package's file after it, with underscores for slashes. */
    private static Optional<String> packageOf(String specifier) {
        Matcher bundled = BUNDLED_PACKAGE.matcher(specifier);
        if (bundled.find()) {
            return Optional.of(Objects.toString(bundled.group(1), "").replace('_', '/') + bundled.group(2));
        }
        return Specifiers.packageOf(specifier);
    }

    private static BuildError at(BuildError error, @Nullable Source source) {
        return source == null ? error : error.at(source.file(), source.line());
    }

    private static BuildError withLog(BuildError error, String log) {
        String tail = LogText.tail(LogText.lines(log));
        return tail.isEmpty() ? error : error.withLog(tail);
    }
}
