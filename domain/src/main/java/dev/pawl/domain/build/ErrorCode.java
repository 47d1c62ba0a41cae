package dev.pawl.domain.build;

import static dev.pawl.domain.build.Blame.CODE;
import static dev.pawl.domain.build.Blame.PLATFORM;

/** The stable codes of a failed build. A summary holds no user text, so it may enter a workflow history. */
public enum ErrorCode {
    INVALID_PACKAGE_JSON(CODE, "package.json is not valid."),
    NO_START_COMMAND(CODE, "Nothing in the project starts a server."),

    PACKAGE_NOT_FOUND(CODE, "A package does not exist."),
    VERSION_NOT_FOUND(CODE, "No version of a package matches."),
    DEPENDENCY_CONFLICT(CODE, "The dependencies cannot be resolved together."),
    REGISTRY_DENIED(CODE, "The registry refused the project's credentials."),
    MIRROR_UNREACHABLE(CODE, "The project names a registry that cannot be reached."),
    INSTALL_SCRIPT_FAILED(CODE, "An install script failed."),
    INSTALL_FAILED(CODE, "The install failed."),
    INSTALL_TIMEOUT(CODE, "The install did not end in time."),

    SERVER_EXITED(CODE, "The server exited."),
    START_TIMEOUT(CODE, "The server did not open a port in time."),
    SERVICE_FAILED(CODE, "A service did not become healthy."),
    OUT_OF_MEMORY(CODE, "A process ran out of memory."),

    SYNTAX_ERROR(CODE, "A file does not parse."),
    COMPILE_ERROR(CODE, "A file does not compile."),
    MISSING_FILE(CODE, "An imported file does not exist."),
    MISSING_PACKAGE(CODE, "An imported package is not a dependency."),
    MISSING_EXPORT(CODE, "A module does not export an imported name."),
    RUNTIME_ERROR(CODE, "The app threw an uncaught error."),
    HTTP_ERROR(CODE, "The app answered with an error status."),
    BLANK_PAGE(CODE, "The page renders nothing."),
    PAGE_TIMEOUT(CODE, "The page did not finish loading in time."),

    TEMPLATE_NOT_FOUND(PLATFORM, "E2B has no such template."),
    TEMPLATE_INCOMPLETE(PLATFORM, "The template lacks a program that the build needs."),
    E2B_DENIED(PLATFORM, "E2B refused the request."),
    E2B_UNAVAILABLE(PLATFORM, "E2B kept failing."),
    E2B_BUSY(PLATFORM, "E2B had no capacity, or could not be reached."),
    RESUME_REFUSED(PLATFORM, "E2B refused to resume the sandbox, which stays paused."),
    PLAN_LIMIT(PLATFORM, "The E2B plan had no room for another sandbox."),
    CREATE_TIMEOUT(PLATFORM, "E2B did not create a sandbox in time."),
    CONNECT_TIMEOUT(PLATFORM, "E2B did not resume the sandbox in time."),
    SANDBOX_LOST(PLATFORM, "The sandbox disappeared."),
    FILE_WRITE_FAILED(PLATFORM, "The files could not be written to the sandbox."),
    FILE_READ_FAILED(PLATFORM, "A file could not be read from the sandbox."),
    DISK_FULL(PLATFORM, "The sandbox's disk is full."),
    DATA_NOT_SAVED(PLATFORM, "The sandbox holds data that could not be saved."),
    COMMAND_TIMEOUT(PLATFORM, "A command in the sandbox did not end in time."),
    COMMAND_LOST(PLATFORM, "The workspace lost the process that watched the command."),
    REGISTRY_UNAVAILABLE(PLATFORM, "The package registry kept failing."),
    PREVIEW_UNREACHABLE(PLATFORM, "The app could not be reached through E2B's proxy."),
    CHECK_UNAVAILABLE(PLATFORM, "The browser in the sandbox could not run the check."),
    PAUSE_FAILED(PLATFORM, "E2B did not pause the sandbox."),
    PAUSE_TIMEOUT(PLATFORM, "E2B did not pause the sandbox in time."),
    WORKFLOW_TERMINATED(PLATFORM, "The build's workflow was ended from outside."),
    INTERNAL_ERROR(PLATFORM, "Pawl failed. The worker's log has the cause.");

    private final Blame blame;
    private final String summary;

    ErrorCode(Blame blame, String summary) {
        this.blame = blame;
        this.summary = summary;
    }

    public Blame blame() {
        return blame;
    }

    public String summary() {
        return summary;
    }
}
