package dev.pawl.cli.folder;

import static java.util.Objects.requireNonNull;

import dev.pawl.cli.CliException.Refused;
import dev.pawl.cli.api.ApiClient;
import dev.pawl.cli.api.Build;
import dev.pawl.cli.api.Route;
import dev.pawl.cli.display.TerminalText;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import tools.jackson.databind.JsonNode;

/**
 * Sends a folder's changes to its project. Each request names the version that it was worked out from, so an edit that
 * slips in between is seen, and never overwritten unawares.
 */
public final class FolderSync {
    /** In base64 this stays below the API's limit for a body, even with one more file of the largest size. */
    private static final int REQUEST_BYTES = 16 << 20;

    private static final int ATTEMPTS = 5;

    /** {@code folder} is as it was read for sending, which can be later than its scan. */
    public record Sent(Build build, String summary, Map<String, FileFingerprint> folder) {}

    /** A file as the API takes it. Jackson writes the bytes in base64, which keeps every file exact. */
    record Upload(String path, byte[] content, String encoding, boolean executable) {}

    private record Head(String projectCreatedAt, long version, Map<String, FileFingerprint> files) {
        static final Head NONE = new Head("", 0, Map.of());
    }

    private enum Mode {
        REPLACE,
        RESUME,
        UPDATE
    }

    private final ApiClient api;
    private final String project;
    private final SourceFolder source;
    private final LastSent lastSent;
    private final Consumer<String> notes;
    private Set<String> knownAsKept = Set.of();
    private Head head = Head.NONE;

    public FolderSync(ApiClient api, String project, SourceFolder source, LastSent lastSent, Consumer<String> notes) {
        this.api = api;
        this.project = project;
        this.source = source;
        this.lastSent = lastSent;
        this.notes = notes;
    }

    /** Builds the folder as the whole of the next version. */
    public Sent replace(Map<String, FileFingerprint> folder) {
        return send(folder, Mode.REPLACE).orElseThrow();
    }

    /** Builds head with the user's edits since the folder was last sent, even if there are none. */
    public Sent resume(Map<String, FileFingerprint> folder) {
        return send(folder, Mode.RESUME).orElseThrow();
    }

    /** Builds head with the user's edits since the folder was last sent, if there are any. */
    public Optional<Sent> update(Map<String, FileFingerprint> folder) {
        return send(folder, Mode.UPDATE);
    }

    private Optional<Sent> send(Map<String, FileFingerprint> folder, Mode mode) {
        for (int attempt = 1; ; attempt++) {
            try {
                return sendOnHead(folder, mode);
            } catch (Refused e) {
                if (!e.is("VERSION_CONFLICT") || attempt == ATTEMPTS) {
                    throw e;
                }
            }
        }
    }

    private Optional<Sent> sendOnHead(Map<String, FileFingerprint> folder, Mode mode) {
        refreshHead();
        long before = head.version();
        Optional<Map<String, FileFingerprint>> sent = lastSent.to(head.projectCreatedAt());
        var difference = FolderDifference.between(
                folder, head.files(), sent.orElse(Map.of()), mode == Mode.REPLACE || sent.isEmpty());
        var asSent = new HashMap<>(folder);
        Optional<Build> build = difference.isEmpty() && mode == Mode.UPDATE
                ? Optional.empty()
                : Optional.of(upload(difference, asSent));
        tell(difference, before);
        lastSent.remember(head.projectCreatedAt().isEmpty() ? createdAt() : head.projectCreatedAt(), asSent);
        return build.map(started -> new Sent(started, difference.summary(), asSent));
    }

    private void refreshHead() {
        JsonNode found;
        try {
            found = api.get(Route.project(project));
        } catch (Refused e) {
            if (!e.is("PROJECT_NOT_FOUND")) {
                throw e;
            }
            head = Head.NONE;
            return;
        }
        String createdAt = found.path("createdAt").asString("");
        long version = found.path("headVersion").asLong(0);
        if (version != head.version() || !createdAt.equals(head.projectCreatedAt())) {
            Map<String, FileFingerprint> files = new HashMap<>();
            for (JsonNode file : api.get(Route.project(project, "files").with("version", version))
                    .path("files")) {
                files.put(
                        file.path("path").asString(),
                        new FileFingerprint(
                                file.path("sha256").asString(),
                                file.path("executable").asBoolean()));
            }
            head = new Head(createdAt, version, files);
        }
    }

    private String createdAt() {
        return api.get(Route.project(project)).path("createdAt").asString("");
    }

    /** A change too large for one request takes several versions, of which only the last is built. */
    private Build upload(FolderDifference difference, Map<String, FileFingerprint> folder) {
        long base = head.version();
        Map<String, FileFingerprint> after = new HashMap<>(head.files());
        difference.deletes().forEach(after::remove);
        List<String> deletes = difference.deletes();
        List<Upload> files = new ArrayList<>();
        long bytes = 0;
        int requests = 1;
        for (String path : difference.writes()) {
            if (bytes > REQUEST_BYTES) {
                post(files, deletes, base, false, "Part " + requests++ + " of " + difference.summary());
                files.clear();
                deletes = List.of();
                bytes = 0;
            }
            byte[] content = source.read(path);
            // The file may have changed again since the scan.
            var print = new FileFingerprint(
                    FileFingerprint.sha256(content),
                    requireNonNull(folder.get(path)).executable());
            folder.put(path, print);
            after.put(path, print);
            files.add(new Upload(path, content, "base64", print.executable()));
            bytes += content.length + path.length();
        }
        Build build = post(files, deletes, base, true, "From a folder: " + difference.summary());
        if (build.version() == base + requests) {
            head = new Head(head.projectCreatedAt(), build.version(), after);
        }
        return build;
    }

    private Build post(List<Upload> files, List<String> deletes, long base, boolean build, String message) {
        return Build.of(api.post(
                Route.project(project, "builds"),
                Map.of("files", files, "delete", deletes, "baseVersion", base, "build", build, "message", message)));
    }

    private void tell(FolderDifference difference, long before) {
        if (!difference.overwritten().isEmpty()) {
            notes.accept(
                    "The folder replaced what was changed elsewhere in " + TerminalText.some(difference.overwritten())
                            + ". Version " + before + " still has it: pawl diff " + project + " " + before);
        }
        List<String> news = difference.kept().stream()
                .filter(path -> !knownAsKept.contains(path))
                .toList();
        if (!news.isEmpty()) {
            notes.accept("Kept what was changed elsewhere in " + TerminalText.some(news)
                    + ". The folder does not have it; pawl build drops it.");
        }
        knownAsKept = new HashSet<>(difference.kept());
    }
}
