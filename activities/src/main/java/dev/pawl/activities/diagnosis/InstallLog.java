package dev.pawl.activities.diagnosis;

import static dev.pawl.activities.diagnosis.LogText.captured;

import com.google.re2j.Pattern;
import dev.pawl.domain.build.BuildError;
import dev.pawl.domain.build.ErrorCode;
import dev.pawl.domain.build.Warning;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/** Reads the log of an install script. Where a pattern has alternatives, they go npm, pnpm, Yarn 1, Yarn 2+, Bun. */
public final class InstallLog {
    private static final String NPM = "^npm (?:error|ERR!) ";

    private static final Pattern UNREACHABLE = Pattern.compile("^pawl: unreachable registry (.+)");
    private static final Pattern SCRIPT_FAILED = Pattern.compile(NPM + "command sh -c"
            + "|LIFECYCLE_SCRIPT_FAILED|ELIFECYCLE|^error (?:.*: )?Command failed|YN0009|^error: \\w+ script from");
    private static final Pattern SCRIPT_OWNER = Pattern.compile(NPM + "path (.*node_modules/.+)"
            + "|(node_modules/\\S+) \\w+: Failed|^error (.*node_modules/.+): Command failed"
            + "|YN0009: . (\\S+)@npm:");
    private static final Pattern BUN_SCRIPT_OWNER = Pattern.compile("^error: \\w+ script from \"(.+)\" exited");
    private static final Pattern BUN_ROOT_SCRIPT = Pattern.compile("^\\$ ");
    private static final Pattern NO_VERSION =
            Pattern.compile("No matching version found for (.+?)(?:\\.$| while |$)" + "|YN0082: . (.+): No candidates");
    private static final Pattern NO_VERSION_YARN =
            Pattern.compile("Couldn't find any versions for \"(.+?)\" that matches \"(.*)\"");
    private static final Pattern NO_VERSION_BUN =
            Pattern.compile("^error: (?:No version matching|Package \".*\" with tag) \"");
    private static final Pattern UNRESOLVED_BUN = Pattern.compile("^error: (.+) failed to resolve$");
    private static final Pattern NOT_FOUND_URL = Pattern.compile("404 .*- GET (\\S+)|GET (\\S+): Not Found - 404"
            + "|(https?://\\S+): (?:Not [fF]ound|Request failed \\\\?\"404)|GET (\\S+) - 404");
    private static final Pattern NOT_FOUND_NAME =
            Pattern.compile("Couldn't find package \"(.+?)\"|YN0035: . (\\S+)@npm:.*(?:Package not found)");
    private static final Pattern DENIED = Pattern.compile(NPM + "code (?:E40[13]|ENEEDAUTH)|ERR_PNPM_FETCH_40[13]"
            + "|Request failed \\\\?\"40[13]|YN0041|Response Code: 40[13]|^error: GET \\S+ - 40[13]");
    private static final Pattern REQUESTED_URL = Pattern.compile("GET (https?://\\S+?):?(?: |$)");
    private static final Pattern CONFLICT =
            Pattern.compile(NPM + "code (?:ERESOLVE|EOVERRIDE)|ERR_PNPM_PEER_DEP_ISSUES");
    private static final Pattern CONFLICT_DETAIL =
            Pattern.compile(NPM + "(peer\\w* \\S+@\".*\" from \\S+|Override for .+)");
    private static final Pattern CONFLICT_PACKAGE =
            Pattern.compile("peer\\w* \\S+@\".*\" from (\\S+@\\S+)|Override for (\\S+)");
    private static final Pattern CHECKSUM = Pattern.compile(
            "code EINTEGRITY|ERR_PNPM_TARBALL_INTEGRITY|Integrity check failed|YN0018|IntegrityCheckFailed");
    private static final Pattern NETWORK = Pattern.compile(
            "ECONNRESET|ECONNREFUSED|ETIMEDOUT|ESOCKETTIMEDOUT|EAI_AGAIN|ENOTFOUND|E(?:NET|HOST)UNREACH|socket hang up"
                    + "|code (?:E5\\d\\d|E4(?:08|29)|E\\w+TIMEOUT|FETCH_ERROR)"
                    + "|ERR_PNPM_(?:FETCH_(?:5\\d\\d|429)|\\w*FETCH_FAIL|\\w*NETWORK_ERROR|\\w*SOCKET_TIMEOUT)"
                    + "|error reading a body|Request failed \\\\?\"(?:5\\d\\d|429)|Error: aborted"
                    + "|Response Code: (?:5\\d\\d|429)|server aborted|RequestError"
                    + "|^error: (?:GET \\S+ - (?:5\\d\\d|429)|(?:Connection\\w+|FailedToOpenSocket|Timeout) downloading)");
    private static final Pattern ANY_ERROR = Pattern.compile(
            NPM + "(?:(?:code|errno|syscall|path) .*|(.+))|─▶ (.+)|(ERR_PNPM_\\w+ .+)|^error:? (.+)|YN0001: . (.+)");

    private static final List<Note> NOTES = List.of(
            new Note(
                    "pawl: legacy peers",
                    Warning.Code.LEGACY_PEER_DEPS,
                    rest -> "The peer dependencies clash, so they were installed without being checked."),
            new Note(
                    "pawl: replaced mirror ",
                    Warning.Code.MIRROR_REPLACED,
                    mirror -> "The lockfile downloads from " + mirror + ", which is out of reach."
                            + " The same versions came from the configured registry."),
            new Note(
                    "pawl: unreadable lockfile ",
                    Warning.Code.LOCKFILE_IGNORED,
                    lockfile -> lockfile + " cannot be read, so the versions were resolved anew."),
            new Note(
                    "pawl: ignored ",
                    Warning.Code.LOCKFILE_IGNORED,
                    files -> "Ignored " + files + ". Set packageManager in package.json to choose the installer."));

    /** A line that the install script prints, and the warning that the rest of that line makes. */
    private record Note(String prefix, Warning.Code code, Function<String, String> message) {}

    private InstallLog() {}

    /** Why an install failed. Only the last 64 KiB of the log are read. */
    public static BuildError failure(int exitCode, String log) {
        List<String> all = LogText.lines(log);
        List<String> lines = all.subList(all.lastIndexOf("pawl: trying again") + 1, all.size()).stream()
                .filter(line -> !line.startsWith("npm warn") && !line.contains(" WARN "))
                .toList();
        return Exhaustion.find("The install", exitCode, lines)
                .or(() -> unreachableRegistry(lines))
                .or(() -> failedScript(lines))
                .or(() -> missingVersion(lines))
                .or(() -> missingPackage(lines))
                .or(() -> conflict(lines))
                .or(() -> denial(lines))
                .or(() -> wrongChecksum(lines))
                .or(() -> networkFault(lines))
                .orElseGet(() -> unknown(exitCode, lines))
                .withLog(LogText.tail(lines));
    }

    /** What the install script worked around. */
    public static List<Warning> warnings(String log) {
        return LogText.lines(log).stream()
                .flatMap(line -> NOTES.stream()
                        .filter(note -> line.startsWith(note.prefix))
                        .map(note -> new Warning(note.code, note.message.apply(line.substring(note.prefix.length())))))
                .distinct()
                .limit(10)
                .toList();
    }

    private static Optional<BuildError> unreachableRegistry(List<String> lines) {
        return captured(lines, UNREACHABLE)
                .map(url -> BuildError.of(
                        ErrorCode.MIRROR_UNREACHABLE,
                        "The project's configuration names the registry " + url + ", which cannot be reached."
                                + " Correct or remove that line of .npmrc, or of the installer's own file."));
    }

    private static Optional<BuildError> failedScript(List<String> lines) {
        if (LogText.first(lines, SCRIPT_FAILED).isEmpty()) {
            return Optional.empty();
        }
        Optional<String> owner = captured(lines, SCRIPT_OWNER)
                .or(() -> captured(lines, BUN_SCRIPT_OWNER)
                        .filter(name -> LogText.first(lines, BUN_ROOT_SCRIPT).isEmpty()))
                .flatMap(Specifiers::packageOf);
        String message = owner.map(name ->
                        "The install script of " + name + " failed. Use another version of it, or another package.")
                .orElse("An install script of the project, such as \"postinstall\" or \"prepare\", failed.");
        return Optional.of(about(owner, ErrorCode.INSTALL_SCRIPT_FAILED, message));
    }

    private static Optional<BuildError> missingVersion(List<String> lines) {
        return captured(lines, NO_VERSION)
                .or(() -> LogText.first(lines, NO_VERSION_YARN).map(match -> match.group(1) + "@" + match.group(2)))
                .or(() -> LogText.first(lines, NO_VERSION_BUN).flatMap(match -> captured(lines, UNRESOLVED_BUN)))
                .map(wanted -> about(
                        Specifiers.packageOf(wanted),
                        ErrorCode.VERSION_NOT_FOUND,
                        "No published version matches " + wanted.replace("@npm:", "@")
                                + ". Ask for one that exists, or for \"latest\"."));
    }

    private static Optional<BuildError> missingPackage(List<String> lines) {
        Optional<String> url = captured(lines, NOT_FOUND_URL);
        if (url.isPresent() && url.get().endsWith(".tgz")) {
            return Optional.of(about(
                    Specifiers.packageAt(url.get()),
                    ErrorCode.VERSION_NOT_FOUND,
                    "The registry has no " + url.get().substring(url.get().lastIndexOf('/') + 1)
                            + ". If the lockfile asks for it, delete the lockfile."));
        }
        return url.flatMap(Specifiers::packageAt)
                .or(() -> captured(lines, NOT_FOUND_NAME).flatMap(Specifiers::packageOf))
                .map(name -> about(
                        Optional.of(name),
                        ErrorCode.PACKAGE_NOT_FOUND,
                        "The registry has no package " + name + ". Correct its name in package.json, or remove it."));
    }

    private static Optional<BuildError> conflict(List<String> lines) {
        return LogText.first(lines, CONFLICT)
                .map(match -> about(
                        captured(lines, CONFLICT_PACKAGE).flatMap(Specifiers::packageOf),
                        ErrorCode.DEPENDENCY_CONFLICT,
                        "The dependencies cannot be resolved together"
                                + captured(lines, CONFLICT_DETAIL)
                                        .map(detail -> ": " + detail)
                                        .orElse("")
                                + ". Choose versions that agree."));
    }

    private static Optional<BuildError> denial(List<String> lines) {
        return LogText.first(lines, DENIED)
                .map(match -> about(
                        captured(lines, REQUESTED_URL).flatMap(Specifiers::packageAt),
                        ErrorCode.REGISTRY_DENIED,
                        "The registry refused access. Check the token in .npmrc, or remove the private package."));
    }

    private static Optional<BuildError> wrongChecksum(List<String> lines) {
        return LogText.first(lines, CHECKSUM)
                .map(match -> BuildError.of(
                        ErrorCode.INSTALL_FAILED,
                        "A package does not match its checksum in the lockfile."
                                + " If no installer wrote that lockfile, delete it."));
    }

    private static Optional<BuildError> networkFault(List<String> lines) {
        return captured(lines, NETWORK)
                .map(fault -> BuildError.of(
                        ErrorCode.REGISTRY_UNAVAILABLE,
                        "The package registry kept failing (" + fault + "). Build again."));
    }

    private static BuildError unknown(int exitCode, List<String> lines) {
        String detail = lines.stream()
                .flatMap(line -> captured(List.of(line), ANY_ERROR).filter(text -> !text.equals(line)).stream())
                .findFirst()
                .map(text -> ": " + LogText.relative(text))
                .orElse(".");
        return BuildError.of(ErrorCode.INSTALL_FAILED, "The install exited with code " + exitCode + detail);
    }

    private static BuildError about(Optional<String> packageName, ErrorCode code, String message) {
        return BuildError.of(code, message).inPackage(packageName.orElse(null));
    }
}
