package dev.pawl.core.sandbox;

import dev.pawl.domain.Hashes;
import dev.pawl.domain.Limits;
import dev.pawl.domain.build.SandboxLayout;
import dev.pawl.domain.command.CommandRun;
import dev.pawl.domain.command.CommandSpec;
import dev.pawl.domain.project.Service;
import dev.pawl.domain.version.FileEntry;
import dev.pawl.e2b.client.CommandResult;
import dev.pawl.e2b.client.E2bException;
import dev.pawl.e2b.client.RunningCommand;
import dev.pawl.e2b.client.Sandbox;
import dev.pawl.e2b.client.Upload;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** The workspace's calls of the program that is uploaded to each sandbox. Each refuses an older epoch. */
public final class WorkspaceClient {
    private static final JsonMapper JSON = JsonMapper.shared();
    private static final Duration LIMIT = Duration.ofMinutes(5);
    private static final String DISPLAY = SandboxLayout.HOME + "/output/display/";
    private static final String PACK = SandboxLayout.STATE + "/changes-";

    /**
     * How a workspace differs from a version.
     *
     * @param changed the files of that version, or in the way of the next
     * @param added the other new files, grouped by their new folder, with the smallest group first
     * @param unlisted of the groups that are too large to list, the first files and any that resemble a deleted one
     * @param installed the first few paths that an install has changed since the last scan
     * @param attachments the hash of each, by name
     */
    public record Scan(
            List<Found> changed,
            List<String> deleted,
            List<List<Found>> added,
            List<Found> unlisted,
            int unlistedCount,
            List<String> installed,
            Map<String, String> attachments,
            List<Left> outputs) {}

    /** @param hash of a new file, only if it was asked for or the file may have moved */
    public record Found(
            String path,
            long size,
            boolean regular,
            @Nullable String hash) {}

    public record Content(String path, byte[] bytes, boolean executable) {}

    private record Pack(List<Packed> files) {}

    private record Packed(String path, int size, boolean executable) {}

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

    WorkspaceClient(Sandbox sandbox, long epoch) {
        this.sandbox = sandbox;
        this.epoch = epoch;
    }

    /** Also ends whatever an earlier command left running. The sidecar's scan.ts says what each field means. */
    public Scan scan(
            int command,
            Map<String, FileEntry> tracked,
            List<String> incoming,
            List<String> ignored,
            Set<String> hashed) {
        record Request(
                String command,
                Map<String, FileEntry> tracked,
                List<String> incoming,
                List<String> ignored,
                Set<String> hashed,
                long fileBytes) {}
        return call(
                "scan",
                new Request(String.valueOf(command), tracked, incoming, ignored, hashed, Limits.FILE_BYTES),
                Scan.class);
    }

    /** Leaves out a file that has gone, cannot be read, or no longer fits. */
    public List<Content> read(List<String> paths, int mostBytes) {
        if (paths.isEmpty()) {
            return List.of();
        }
        Map<String, ?> request =
                Map.of("paths", paths, "into", PACK + epoch, "fileBytes", Limits.FILE_BYTES, "packBytes", mostBytes);
        List<Packed> files = call("pack", request, Pack.class).files();
        ByteBuffer pack = ByteBuffer.wrap(sandbox.files().download(PACK + epoch, mostBytes));
        if (pack.remaining() != files.stream().mapToLong(Packed::size).sum()) {
            throw new E2bException(E2bException.Kind.CONFLICT, "An earlier attempt read the changes at the same time.");
        }
        List<Content> contents = new ArrayList<>();
        for (Packed file : files) {
            byte[] bytes = new byte[file.size()];
            pack.get(bytes);
            contents.add(new Content(file.path(), bytes, file.executable()));
        }
        return List.copyOf(contents);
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
        return sandbox.commands().start(SandboxHandle.command("ask", epoch, "", "follow", id, offset));
    }

    public void cancel(int id) {
        sandbox.files().upload(Upload.of(commandFile(id, "cancel"), "\n"));
    }

    private <T> T call(String name, Object request, Class<T> reply) {
        return call(name, request, reply, JSON);
    }

    <T> T call(String name, Object request, Class<T> reply, JsonMapper reader) {
        CommandResult result = sandbox.commands()
                .run(
                        SandboxHandle.command("ask", epoch, upload("request-", JSON.writeValueAsBytes(request)), name),
                        LIMIT);
        return reader.readValue(SandboxHandle.succeeded(result).stdout(), reply);
    }

    private static String commandFile(int id, String name) {
        return SandboxLayout.STATE + "/commands/" + id + "/" + name;
    }
}
