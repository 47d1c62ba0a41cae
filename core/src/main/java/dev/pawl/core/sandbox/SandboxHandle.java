package dev.pawl.core.sandbox;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.pawl.core.Resources;
import dev.pawl.domain.Hashes;
import dev.pawl.domain.Limits;
import dev.pawl.domain.build.BuildError;
import dev.pawl.domain.build.BuildFailure;
import dev.pawl.domain.build.ErrorCode;
import dev.pawl.domain.build.Recipe;
import dev.pawl.domain.build.SandboxLayout;
import dev.pawl.domain.build.SandboxMarker;
import dev.pawl.e2b.client.Command;
import dev.pawl.e2b.client.CommandResult;
import dev.pawl.e2b.client.E2bException;
import dev.pawl.e2b.client.RunningCommand;
import dev.pawl.e2b.client.Sandbox;
import dev.pawl.e2b.client.Upload;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One sandbox, as the commands of pawl.sh see it. */
public final class SandboxHandle {
    private static final byte[] SCRIPT = Resources.read(SandboxHandle.class, "pawl.sh");

    /** The name changes with the script and the sidecar, so a sandbox that an older Pawl set up is set up again. */
    private static final String SCRIPT_PATH = SandboxLayout.STATE + "/pawl-"
            + Hashes.sha256(Hashes.sha256(SCRIPT) + SidecarBundle.VERSION).substring(0, 12) + ".sh";

    private static final List<String> BASE_TOOLS =
            List.of("node", "chromium", "tar", "gzip", "awk", "flock", "setsid", "setpriv");
    private static final Duration QUICK = Duration.ofSeconds(60);
    private static final Duration APPLY = Duration.ofMinutes(5);

    private static final int SUPERSEDED = 10;
    private static final int MOVED = 11;
    public static final int SERVER_DIED = 12;
    private static final int NOT_SET_UP = 127;

    private final Sandbox sandbox;
    private final @Nullable String browserArguments;

    /** @param browserArguments null for a workspace, which runs no front and no browser */
    public SandboxHandle(Sandbox sandbox, @Nullable String browserArguments) {
        this.sandbox = sandbox;
        this.browserArguments = browserArguments;
    }

    public WorkspaceClient workspace(long epoch) {
        return new WorkspaceClient(sandbox, epoch);
    }

    public DataClient data(long epoch) {
        return new DataClient(sandbox, epoch, browserArguments != null);
    }

    public SidecarClient sidecar() {
        return new SidecarClient(sandbox);
    }

    /** Tells one set-up from another: by the script, the sidecar and the browser's flags. */
    public static String setUpId(String browserArguments) {
        return SCRIPT_PATH + " " + browserArguments;
    }

    /** Uploads the script and the sidecar, and starts that. The project's files stay as they are. */
    public void setUp() {
        List<Upload> uploads = new ArrayList<>();
        programs(browserArguments).forEach((path, content) -> uploads.add(Upload.of(path, content)));
        uploads.addFirst(Upload.of(
                SandboxLayout.STATE + "/sidecar.token",
                SandboxLayout.controlToken(sandbox.ref().envdToken())));
        sandbox.files().upload(uploads);
        succeeded(sandbox.commands().run(command("boot"), QUICK));
    }

    /** By path. The script comes last, so that it is never there without the rest. */
    static Map<String, byte[]> programs(@Nullable String browserArguments) {
        String launcher = browserArguments == null
                ? ""
                : "export PAWL_BROWSER_ARGS=" + ShellWords.quote(browserArguments) + "\nexec node sidecar.mjs\n";
        Map<String, byte[]> programs = new LinkedHashMap<>();
        programs.put(SandboxLayout.STATE + "/sidecar.mjs", SidecarBundle.bytes());
        programs.put(SandboxLayout.STATE + "/sidecar.sh", launcher.getBytes(UTF_8));
        programs.put(SCRIPT_PATH, SCRIPT);
        return programs;
    }

    /** Makes room on a full disk, by removing what an install brings back. */
    public void shed() {
        succeeded(sandbox.commands().run(command("shed"), APPLY));
    }

    /** Makes a spare look like a new sandbox, whose first write replaces the placeholder. */
    public void seal(long epoch, boolean keepsServer) {
        succeeded(sandbox.commands().run(command("seal", epoch, keepsServer), APPLY));
    }

    /** Shuts out older work, restarts a dead sidecar, and reads what the sandbox holds. */
    public SandboxMarker status(long epoch, List<String> tools) {
        Command status = command(Stream.of(List.of("status", epoch), BASE_TOOLS, tools)
                .flatMap(List::stream)
                .distinct()
                .toArray());
        Map<String, String> fields = succeeded(sandbox.commands().run(status, QUICK))
                .stdout()
                .lines()
                .map(line -> line.split("=", 2))
                .filter(field -> field.length == 2 && !field[1].isBlank())
                .collect(Collectors.toMap(field -> field[0], field -> field[1].strip()));
        if (fields.containsKey("missing")) {
            throw BuildFailure.of(
                    ErrorCode.TEMPLATE_INCOMPLETE,
                    "The template lacks: " + fields.get("missing").replace(" ", ", ")
                            + ". Build Pawl's template, or add these to yours.");
        }
        String[] files = requireNonNull(fields.get("files")).split(" ");
        return new SandboxMarker(
                Integer.parseInt(files[0]),
                Integer.parseInt(files[1]),
                fields.get("installed"),
                fields.get("lockfile"),
                fields.containsKey("server"));
    }

    /** Uploads beside the project, and then moves it in under the lock, so that a stalled worker can write nothing. */
    public void apply(long epoch, SandboxMarker before, int version, StagedFiles stage, boolean restart, boolean wipe) {
        String folder = "stage-" + Hashes.randomToken();
        sandbox.files().upload(stage.uploads(SandboxLayout.STATE + "/" + folder));
        succeeded(sandbox.commands()
                .run(
                        command(
                                "apply",
                                epoch,
                                folder,
                                span(before.oldest(), before.newest()),
                                span(Math.min(before.oldest(), version), Math.max(before.newest(), version)),
                                span(version, version),
                                restart ? "restart" : "",
                                wipe ? "wipe" : ""),
                        APPLY));
    }

    /** Starts the install, or joins the one that runs. Its whole log is stdout; its exit code is stderr. */
    public RunningCommand install(long epoch, int version, Recipe.Install install) {
        return sandbox.commands()
                .start(command("install", epoch, span(version, version), install.key(), install.lockfile()));
    }

    public void startServer(long epoch, int version) {
        succeeded(sandbox.commands().run(command("start", epoch, span(version, version)), QUICK));
    }

    /** The server's log is stdout. After {@link #SERVER_DIED}, its exit code is stderr. */
    public RunningCommand followServer(long offset) {
        return sandbox.commands().start(command("follow", offset));
    }

    public Optional<byte[]> readLockfile(String path) {
        try {
            return Optional.of(sandbox.files().download(SandboxLayout.PROJECT + "/" + path, Limits.FILE_BYTES));
        } catch (E2bException e) {
            if (e.kind() == E2bException.Kind.NOT_FOUND) {
                return Optional.empty();
            }
            if (e.kind() == E2bException.Kind.INVALID) {
                throw new BuildFailure(
                        BuildError.of(ErrorCode.FILE_READ_FAILED, "The lockfile could not be read. " + e.getMessage())
                                .at(path, null));
            }
            throw e;
        }
    }

    public static CommandResult succeeded(CommandResult result) {
        if (result.succeeded()) {
            return result;
        }
        String detail = result.stderr().strip();
        if (result.exitCode() == SUPERSEDED) {
            throw BuildFailure.of(ErrorCode.SANDBOX_LOST, "Later work has taken over the sandbox.");
        }
        if (result.exitCode() == NOT_SET_UP) {
            throw new NotSetUp();
        }
        if (result.exitCode() == MOVED) {
            throw new FilesMoved();
        }
        if (detail.contains("No space left on device")) {
            throw BuildFailure.of(ErrorCode.DISK_FULL);
        }
        if (detail.contains("flock: command not found")) {
            throw BuildFailure.of(ErrorCode.TEMPLATE_INCOMPLETE, "The template lacks: flock.");
        }
        throw new E2bException(
                E2bException.Kind.UNAVAILABLE,
                "A command in the sandbox exited with " + result.exitCode() + ": "
                        + detail.substring(0, Math.min(detail.length(), 500)));
    }

    /** The exit code of an install or a server, which the script prints last on stderr. */
    public static int jobExitCode(String stderr) {
        return Integer.parseInt(stderr.substring(stderr.lastIndexOf('\n') + 1));
    }

    /** The sandbox's files are not of the version that the caller last saw there. */
    public static final class FilesMoved extends RuntimeException {
        FilesMoved() {
            super("The sandbox's files changed under the step");
        }
    }

    private static String span(int oldest, int newest) {
        return oldest + " " + newest;
    }

    static Command command(Object... words) {
        return Command.of(Stream.concat(
                        Stream.of("/bin/bash", SCRIPT_PATH),
                        Arrays.stream(words).map(String::valueOf))
                .toList());
    }
}
