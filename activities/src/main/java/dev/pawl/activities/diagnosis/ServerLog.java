package dev.pawl.activities.diagnosis;

import static dev.pawl.activities.diagnosis.LogText.captured;

import com.google.re2j.Pattern;
import dev.pawl.domain.build.BuildError;
import dev.pawl.domain.build.ErrorCode;
import java.util.List;
import java.util.Optional;

/** Reads a server's log. Only its last 64 KiB are read, and the last error in them counts. */
public final class ServerLog {
    /** An error further from the log's end than this is one that the server survived. */
    private static final int LAST_WORDS_LINES = 80;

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
                    + "|\\[vue/compiler-sfc\\] (?:Unexpected|Unterminated|Missing semicolon)|svelte\\.dev/e/js_parse_error");
    private static final Pattern COMPILER =
            Pattern.compile("\\[vite\\] .*(?:Internal server|Pre-transform) error|⨯ \\./");

    private ServerLog() {}

    /** Why a server exited. */
    public static BuildError exited(int exitCode, String log) {
        List<String> lines = LogText.lines(log);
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
        List<String> lines = LogText.lines(log);
        return Exhaustion.find("The server", 0, lines)
                .or(() -> ErrorReport.last(lines).flatMap(ServerLog::diagnose))
                .or(() -> missingProgram(lines));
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
        return captured(report.lines(), NO_MODULE)
                .map(specifier -> Specifiers.packageOf(specifier)
                        .map(name -> BuildError.of(
                                        ErrorCode.MISSING_PACKAGE,
                                        "Cannot find \"" + LogText.relative(specifier) + "\". Add " + name
                                                + " to package.json, or correct the import.")
                                .inPackage(name))
                        .orElseGet(() -> BuildError.of(
                                ErrorCode.MISSING_FILE,
                                "Cannot find \"" + LogText.relative(specifier)
                                        + "\". Write that file, or correct the path.")));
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
