package dev.pawl.activities.diagnosis;

import static dev.pawl.activities.diagnosis.LogText.captured;
import static java.util.Objects.requireNonNull;

import com.google.re2j.Matcher;
import com.google.re2j.Pattern;
import dev.pawl.activities.framework.Framework;
import dev.pawl.domain.build.BuildError;
import dev.pawl.domain.build.ErrorCode;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/** Reads a server's log. Only its last 64 KiB are read, and the last error in them counts. */
public final class ServerLog {
    /** An error further from the log's end than this is one that the server survived. */
    private static final int LAST_WORDS_LINES = 80;

    private static final int REPORT_LINES = 7;
    private static final int NOT_FOUND = 127;

    private static final Pattern NO_PROGRAM = Pattern.compile(
            "^\\S*(?:sh|\\.sh): (?:line )?(?:\\d+: )?(?:exec: )?(\\S+): (?:(?:command )?not found|No such file)");
    private static final Pattern NO_MODULE = Pattern.compile(
            "(?:Cannot find (?:module|package)|Can't resolve|Could not (?:resolve|import)|Failed to resolve import)"
                    + " ['\"`](.+?)['\"`]");
    private static final Pattern NO_EXPORT = Pattern.compile("does not provide an export named '.+'"
            + "|Named export '.+' not found|Export \\S+ doesn't exist in target module");
    private static final Pattern EXPORTER =
            Pattern.compile("requested module '(.+?)'|was not found in module \\S*?(node_modules/\\S+)");
    private static final Pattern PARSE_ERROR = Pattern.compile("\\[PARSE_ERROR\\] (.+)|:\\d+:\\d+: ERROR: (.+)"
            + "|\\bError: {2,}[×x] (.+)|^\\s*(?:Error: )?((?:Unexpected|Expected|Unterminated) .+)"
            + "|(?:\\[ERROR\\]|error: .+?:) ((?:Unexpected|Expected|Unterminated|Missing semicolon) ?.*)");
    private static final Pattern PARSE_FAILURE = Pattern.compile(
            "Parsing \\w+ source code failed|Plugin: vite:react-babel|invalid JS syntax|CssSyntaxError|Syntax Error"
                    + "|\\[vue/compiler-sfc\\] (?:Unexpected|Unterminated|Missing semicolon)|svelte\\.dev/e/js_parse_error|name: 'ParseError'");
    private static final Pattern COMPILER =
            Pattern.compile("(?:^|\\[vite\\] .*)(?:Internal server|Pre-transform) error|⨯ \\./");

    private ServerLog() {}

    /** Why a server exited. */
    public static BuildError exited(int exitCode, String log) {
        List<String> all = LogText.lines(log);
        List<String> plain = ProcessLogs.unlabelled(all);
        // What the others print after one process has died is only the result.
        List<String> lines =
                plain.equals(all) ? all : ProcessLogs.ofTheDead(all).orElse(plain);
        return exited(exitCode, lines);
    }

    /** Why a process died, if one did while a file watcher or other servers kept the job running. */
    public static Optional<BuildError> death(String log) {
        return ProcessLogs.ofTheDead(LogText.lines(log)).map(lines -> exited(1, lines));
    }

    /** The errors of the last compilation, if that failed. */
    public static List<BuildError> compileErrors(String log, Framework.Compiler compiler) {
        List<String> lines = ProcessLogs.unlabelled(LogText.lines(log));
        Predicate<String> isEnd = Pattern.compile(".*(?:" + compiler.ended() + ").*")::matches;
        List<Integer> ends = IntStream.range(0, lines.size())
                .filter(line -> isEnd.test(lines.get(line)))
                .boxed()
                .toList();
        if (ends.isEmpty()
                || !Pattern.compile(compiler.failed())
                        .matcher(lines.get(ends.getLast()))
                        .find()) {
            return List.of();
        }
        List<BuildError> errors = new ArrayList<>();
        // One compiler prints its errors before that line, and another after it.
        for (int line = lines.size() - 1; line >= 0 && (errors.isEmpty() || !isEnd.test(lines.get(line))); line--) {
            Matcher title = Pattern.compile(compiler.error()).matcher(lines.get(line));
            if (title.find()) {
                List<String> report = lines.subList(line, Math.min(lines.size(), line + REPORT_LINES));
                BuildError error = missingModule(new ErrorReport(report.subList(0, 1)))
                        .orElse(BuildError.of(
                                ErrorCode.COMPILE_ERROR, LogText.relative(requireNonNull(title.group(1)))))
                        .withLog(LogText.head(report));
                errors.addFirst(SourceLocation.in(report)
                        .map(at -> error.at(at.file(), at.line()))
                        .orElse(error));
            }
        }
        return errors.isEmpty() ? List.of(BuildError.of(ErrorCode.COMPILE_ERROR).withLog(LogText.tail(lines))) : errors;
    }

    private static BuildError exited(int exitCode, List<String> lines) {
        List<String> lastWords = lines.subList(Math.max(0, lines.size() - LAST_WORDS_LINES), lines.size());
        Optional<ErrorReport> report = ErrorReport.last(lastWords);
        return Exhaustion.find("The server", exitCode, lastWords)
                .or(() -> exitCode == NOT_FOUND ? missingProgram(lastWords) : Optional.empty())
                .or(() -> report.flatMap(ServerLog::diagnose))
                .or(() -> missingProgram(lastWords))
                .orElseGet(() -> BuildError.of(ErrorCode.SERVER_EXITED, exitMessage(exitCode, report))
                        .withLog(LogText.tail(lines)));
    }

    /**
     * The last error that a running server printed. It explains a failed check and is no verdict by itself, since
     * working apps log errors too. Pass only what was printed since the version's files were written.
     */
    public static Optional<BuildError> find(String log) {
        List<String> lines = ProcessLogs.unlabelled(LogText.lines(log));
        return Exhaustion.find("The server", 0, lines)
                .or(() -> ErrorReport.last(lines).flatMap(ServerLog::diagnose))
                .or(() -> missingProgram(lines));
    }

    /** The title of the last error, for one that names no place in the source. */
    public static Optional<String> headline(String log) {
        return ErrorReport.last(ProcessLogs.unlabelled(LogText.lines(log))).map(ErrorReport::headline);
    }

    private static String exitMessage(int exitCode, Optional<ErrorReport> report) {
        String advice = exitCode == 0 ? ". The start command must keep running and listen on $PORT." : ".";
        return "The server exited with code " + exitCode
                + report.map(each -> ": " + each.headline()).orElse(advice);
    }

    private static Optional<BuildError> missingProgram(List<String> lines) {
        return captured(lines, NO_PROGRAM).map(path -> {
            String program = path.substring(path.lastIndexOf('/') + 1);
            boolean ownScript = path.contains("/") && !path.contains("node_modules/");
            BuildError error = ownScript
                    ? BuildError.of(
                            ErrorCode.MISSING_FILE, "The start command runs " + path + ", which does not exist.")
                    : BuildError.of(
                                    ErrorCode.MISSING_PACKAGE,
                                    "The start command runs " + program + ", which is not installed."
                                            + " Add the package that provides it to package.json.")
                            .inPackage(program);
            return error.withLog(LogText.tail(lines));
        });
    }

    private static Optional<BuildError> diagnose(ErrorReport report) {
        Optional<SourceLocation> location = SourceLocation.in(report.lines());
        return missingModule(report)
                .or(() -> missingExport(report))
                .or(() -> location.map(found -> faultInSource(report)))
                .map(error -> location.map(at -> error.at(at.file(), at.line())).orElse(error))
                .map(error -> error.withLog(LogText.head(report.lines())));
    }

    private static Optional<BuildError> missingModule(ErrorReport report) {
        return captured(report.lines(), NO_MODULE).map(ServerLog::missing);
    }

    /** The error for an import that leads nowhere. */
    public static BuildError missing(String specifier) {
        return Specifiers.packageOf(specifier)
                .map(name -> BuildError.of(
                                ErrorCode.MISSING_PACKAGE,
                                "Cannot find \"" + LogText.relative(specifier) + "\". Add " + name
                                        + " to package.json, or correct the import.")
                        .inPackage(name))
                .orElseGet(() -> BuildError.of(
                        ErrorCode.MISSING_FILE,
                        "Cannot find \"" + LogText.relative(specifier) + "\". Write that file, or correct the path."));
    }

    private static Optional<BuildError> missingExport(ErrorReport report) {
        return LogText.first(report.lines(), NO_EXPORT)
                .map(match -> BuildError.of(ErrorCode.MISSING_EXPORT, report.headline())
                        .inPackage(captured(report.lines(), EXPORTER)
                                .flatMap(Specifiers::packageOf)
                                .orElse(null)));
    }

    private static BuildError faultInSource(ErrorReport report) {
        String headline = report.headline();
        boolean compiling = LogText.first(report.lines(), COMPILER).isPresent();
        // An app's own Error may start with "Unexpected" too, and JSON.parse throws a SyntaxError at run time.
        boolean thrownByApp = !compiling && headline.startsWith("Error: ") && !headline.contains(" failed with ");
        Optional<String> parseError = thrownByApp ? Optional.empty() : captured(report.lines(), PARSE_ERROR);
        if (parseError.isPresent()
                || LogText.first(report.lines(), PARSE_FAILURE).isPresent()
                || (headline.startsWith("SyntaxError") && !headline.contains("JSON"))) {
            return BuildError.of(ErrorCode.SYNTAX_ERROR, parseError.orElse(headline));
        }
        return BuildError.of(compiling ? ErrorCode.COMPILE_ERROR : ErrorCode.RUNTIME_ERROR, headline);
    }
}
