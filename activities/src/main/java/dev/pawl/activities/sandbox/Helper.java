package dev.pawl.activities.sandbox;

import dev.pawl.domain.CommandRun;
import dev.pawl.domain.CommandSpec;
import dev.pawl.domain.FileEntry;
import dev.pawl.domain.Hashes;
import dev.pawl.domain.Limits;
import dev.pawl.domain.SandboxLayout;
import dev.pawl.domain.Service;
import dev.pawl.e2b.client.CommandResult;
import dev.pawl.e2b.client.E2bException;
import dev.pawl.e2b.client.RunningCommand;
import dev.pawl.e2b.client.Sandbox;
import dev.pawl.e2b.client.Upload;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** The workspace's calls of the program that is uploaded to each sandbox. Each refuses an older epoch. */
public final class Helper {
    private static final JsonMapper JSON = JsonMapper.shared();
    private static final Duration LIMIT = Duration.ofMinutes(5);
    private static final String DISPLAY = SandboxLayout.HOME + "/output/display/";
    private static final String PACK = SandboxLayout.STATE + "/changes-";

    /** The most that one version takes from a workspace. */
    public static final int CHANGE_BYTES = 64 << 20;

    public static final int NEW_FILES = 5000;

    /**
     * What a workspace holds that the store does not.
     *
     * @param skipped the first few of the changes that cannot be in a version
     * @param attachments the hash of each, by name
     */
    public record Scan(
            List<Changed> changed,
            List<String> deleted,
            List<String> skipped,
            int skippedCount,
            List<String> installed,
            Map<String, String> attachments,
            List<Left> outputs) {}

    public record Changed(String path, int size, boolean executable) {}

    /** @param reason goes on from the service's name, as a sentence */
    public record ServiceFailure(String name, String reason, String log) {}

    private record Ensured(List<ServiceFailure> failures) {}

    /** A file in the display folder. */
    public record Left(String path, long size, boolean readable) {}

    /** A line of a command's record. The last one has its exit. */
    public record Line(String stdout, String stderr, CommandRun.@Nullable Exit exit) {
        public static Line parse(byte[] json) {
            return JSON.readValue(json, Line.class);
        }
    }

    private final Sandbox sandbox;
    private final long epoch;

    Helper(Sandbox sandbox, long epoch) {
        this.sandbox = sandbox;
        this.epoch = epoch;
    }

    /**
     * Also ends whatever an earlier command left running.
     *
     * @param harmless changes that are Pawl's own, each as a hash, a space, and a path
     */
    public Scan scan(int command, Map<String, FileEntry> tracked, List<String> incoming, List<String> harmless) {
        return call(
                "scan",
                Map.of(
                        "command",
                        String.valueOf(command),
                        "tracked",
                        tracked,
                        "incoming",
                        incoming,
                        "harmless",
                        harmless,
                        "pack",
                        PACK + epoch,
                        "fileBytes",
                        Limits.FILE_BYTES,
                        "packBytes",
                        CHANGE_BYTES,
                        "newFiles",
                        NEW_FILES),
                Scan.class);
    }

    /** The contents of the last scan's changed files, in its order. */
    public ByteBuffer changedContents(Scan scan) {
        byte[] pack = scan.changed().isEmpty() ? new byte[0] : sandbox.files().download(PACK + epoch, CHANGE_BYTES);
        if (pack.length != scan.changed().stream().mapToLong(Changed::size).sum()) {
            throw new E2bException(E2bException.Kind.CONFLICT, "An earlier attempt read the changes at the same time.");
        }
        return ByteBuffer.wrap(pack);
    }

    /** Gives the path to name in {@link #attach}. */
    public String upload(byte[] content) {
        return upload("upload-", content);
    }

    private String upload(String kind, byte[] content) {
        String path = SandboxLayout.STATE + "/" + kind + Hashes.randomToken();
        sandbox.files().upload(Upload.of(path, content));
        return path;
    }

    public void attach(Map<String, String> hashesByName, Map<String, String> uploadsByName) {
        call("attach", Map.of("wanted", hashesByName, "uploads", uploadsByName), JsonNode.class);
    }

    /** Empty if it has gone or has grown too large. */
    public Optional<byte[]> readOutput(String path) {
        try {
            return Optional.of(sandbox.files().download(DISPLAY + path, Limits.FILE_BYTES));
        } catch (E2bException e) {
            if (e.kind() == E2bException.Kind.NOT_FOUND || e.kind() == E2bException.Kind.INVALID) {
                return Optional.empty();
            }
            throw e;
        }
    }

    /** Removes these files from the display folder, if they still have these hashes. */
    public void forgetOutputs(Map<String, String> hashesByPath) {
        call("forget", Map.of("stored", hashesByPath), JsonNode.class);
    }

    /** Returns when each service is healthy or has failed. */
    public List<ServiceFailure> ensureServices(List<Service> services, boolean restart, boolean retry, Duration limit) {
        return call(
                        "ensureServices",
                        Map.of("services", services, "restart", restart, "retry", retry, "limitMs", limit.toMillis()),
                        Ensured.class)
                .failures();
    }

    /** Ends the services' connections, and holds new ones until the next {@link #ensureServices}. */
    public void shutOutVisitors() {
        call("shutOutVisitors", Map.of(), JsonNode.class);
    }

    public void stopInstall() {
        call("stopInstall", Map.of(), JsonNode.class);
    }

    public void describeCommand(int id, CommandSpec spec) {
        sandbox.files().upload(Upload.of(commandFile(id, "spec"), JSON.writeValueAsBytes(spec)));
    }

    /** Starts the command unless it was ever started. Its record is stdout, from this byte on. */
    public RunningCommand follow(int id, long offset) {
        return sandbox.commands().start(Box.command("ask", epoch, "", "follow", id, offset));
    }

    public void cancel(int id) {
        sandbox.files().upload(Upload.of(commandFile(id, "cancel"), "\n"));
    }

    private <T> T call(String name, Object request, Class<T> reply) {
        CommandResult result = sandbox.commands()
                .run(Box.command("ask", epoch, upload("request-", JSON.writeValueAsBytes(request)), name), LIMIT);
        return JSON.readValue(Box.succeeded(result).stdout(), reply);
    }

    private static String commandFile(int id, String name) {
        return SandboxLayout.STATE + "/commands/" + id + "/" + name;
    }
}
