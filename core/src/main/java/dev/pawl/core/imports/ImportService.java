package dev.pawl.core.imports;

import dev.pawl.core.FairQueue;
import dev.pawl.core.IdempotencyKeys;
import dev.pawl.core.ProjectLookup;
import dev.pawl.core.build.BuildService;
import dev.pawl.core.build.FileSet;
import dev.pawl.core.memory.Budget;
import dev.pawl.core.memory.NodeBudget;
import dev.pawl.core.project.SettingsPatch;
import dev.pawl.domain.Refusal;
import dev.pawl.domain.project.Project;
import dev.pawl.domain.project.ProjectRef;
import dev.pawl.domain.project.Settings;
import dev.pawl.domain.version.Change;
import dev.pawl.domain.version.FileEntry;
import dev.pawl.domain.version.ProjectPaths;
import dev.pawl.store.version.Blobs;
import dev.pawl.store.version.Trees;
import dev.pawl.store.version.Versions;
import jakarta.inject.Named;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.DigestOutputStream;
import java.security.MessageDigest;
import java.time.Duration;
import java.util.HexFormat;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.apache.commons.codec.digest.DigestUtils;
import org.apache.commons.io.FileUtils;
import org.eclipse.jgit.lib.Repository;
import org.jspecify.annotations.Nullable;

/** Makes a version whose whole tree comes from elsewhere. Earlier versions stay, and a refused import stores nothing. */
@Named
public final class ImportService implements AutoCloseable {
    private static final int AT_ONCE = 2;
    private static final int WAITING = 32;

    /** The list of its files, and the largest of them on its way to the database. */
    private static final long HEAP_BYTES = 80 << 20;

    /** A zip's index is read whole. It has up to 250,000 entries, and each takes more room than in the file. */
    private static final long MOST_INDEX_BYTES = 128 << 20;

    private static final int INDEX_HEAP_PER_BYTE = 6;

    /** Where an import goes, and how long its caller waits for the verdict. */
    public record Destination(
            String tenant, String project, @Nullable String idempotencyKey, Duration limit) {
        public Destination {
            ProjectRef.checkName(project);
        }
    }

    private record Upload(String sha256, ImportRequest options) {}

    private final Versions versions;
    private final Trees trees;
    private final Blobs blobs;
    private final ProjectLookup lookups;
    private final BuildService builds;
    private final GitFetcher git;
    private final long maxBytes;
    private final NodeBudget budget;
    private final FairQueue lane = new FairQueue("imports", AT_ONCE, WAITING);

    public ImportService(
            ImportSettings settings,
            Versions versions,
            Trees trees,
            Blobs blobs,
            ProjectLookup lookups,
            BuildService builds,
            NodeBudget budget) {
        this.budget = budget;
        this.versions = versions;
        this.trees = trees;
        this.blobs = blobs;

        this.lookups = lookups;
        this.builds = builds;
        this.git = new GitFetcher(settings);
        this.maxBytes = settings.unpackedBytes();
    }

    public CompletableFuture<ImportView> fromSource(Destination to, ImportRequest request) {
        String subfolder = subfolder(request);
        if (request.gitUrl() != null && request.project() == null && request.version() == null) {
            GitRemote remote = GitRemote.parse(request.gitUrl());
            String ref = checkRef(Objects.requireNonNullElse(request.ref(), "HEAD"));
            return inLane(to, HEAP_BYTES, imported -> {
                String commit = git.fetch(remote, ref, subfolder, imported);
                return save(
                        to, request, request, imported, "Import " + remote + " at " + commit, UnaryOperator.identity());
            });
        }
        if (request.project() != null && request.gitUrl() == null && request.ref() == null) {
            Project source = lookups.project(to.tenant(), request.project());
            int version = ProjectLookup.version(source, Objects.toString(request.version(), "head"));
            return inLane(to, HEAP_BYTES, imported -> {
                Settings settings = copy(source, version, subfolder, imported);
                String message =
                        "Copy version " + version + " of " + source.ref().name();
                // Commands and paths that were written for the root would not fit a subfolder.
                return save(
                        to,
                        request,
                        request,
                        imported,
                        message,
                        subfolder.isEmpty() ? withoutSecrets(settings)::applyTo : UnaryOperator.identity());
            });
        }
        throw Refusal.invalid("Give either gitUrl, with an optional ref, or project, with an optional version.");
    }

    /** Reads the archive to its end before it returns. Of the options, those that name a source are ignored. */
    public CompletableFuture<ImportView> fromArchive(Destination to, InputStream archive, ImportRequest options)
            throws IOException {
        String subfolder = subfolder(options);
        Path file = Files.createTempFile("pawl-import", null);
        try {
            Upload upload = new Upload(spool(archive, file), options);
            long index = Math.min(MOST_INDEX_BYTES, INDEX_HEAP_PER_BYTE * Files.size(file));
            Runnable discard = () -> FileUtils.deleteQuietly(file.toFile());
            return inLane(to, HEAP_BYTES + index, imported -> {
                        ArchiveReader.unpack(file, imported);
                        discard.run();
                        imported.unwrap(subfolder);
                        return save(to, options, upload, imported, "Import an archive", UnaryOperator.identity());
                    })
                    .whenComplete((_, _) -> discard.run());
        } catch (IOException | RuntimeException e) {
            FileUtils.deleteQuietly(file.toFile());
            throw e;
        }
    }

    private static String spool(InputStream archive, Path file) throws IOException {
        MessageDigest digest = DigestUtils.getSha256Digest();
        try (OutputStream out = new DigestOutputStream(Files.newOutputStream(file), digest)) {
            archive.transferTo(out);
        }
        return HexFormat.of().formatHex(digest.digest());
    }

    @SuppressWarnings("FutureReturnValueIgnored") // The inner future is composed.
    private CompletableFuture<ImportView> inLane(
            Destination to, long heapBytes, Function<ImportedFiles, CompletableFuture<ImportView>> work) {
        return lane.run(to.tenant(), () -> {
                    try (Budget.Hold _ = budget.heap(to.tenant(), heapBytes);
                            ImportedFiles imported = new ImportedFiles(maxBytes)) {
                        return work.apply(imported);
                    }
                })
                .thenCompose(verdict -> verdict);
    }

    private Settings copy(Project source, int version, String subfolder, ImportedFiles imported) {
        Settings settings = versions.settings(source.id(), version);
        String root = subfolder.isEmpty() ? "" : subfolder + "/";
        SortedMap<String, FileEntry> files =
                new TreeMap<>(trees.at(source.ref(), version).all());
        files.keySet().removeIf(path -> !path.startsWith(root));
        if (files.isEmpty()) {
            throw ImportedFiles.noSuchFolder(subfolder);
        }
        try {
            new FileSet(blobs, budget, source.ref().tenant(), version, files)
                    .stream((path, file, content) -> imported.addFile(
                            path.substring(root.length()), file.size(), file.executable(), content::get));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        new TreeSet<>(settings.env().keySet())
                .forEach(name -> imported.remark("Variables of env, which is not copied", name));
        return settings;
    }

    private static SettingsPatch withoutSecrets(Settings settings) {
        return new SettingsPatch(
                null,
                Optional.ofNullable(settings.installCommand()),
                Optional.ofNullable(settings.startCommand()),
                Optional.ofNullable(settings.port()),
                Optional.of(settings.checkPaths()),
                Optional.ofNullable(settings.template()),
                null,
                Optional.of(settings.dataPaths()),
                null);
    }

    private CompletableFuture<ImportView> save(
            Destination to,
            ImportRequest options,
            Record identity,
            ImportedFiles imported,
            String message,
            UnaryOperator<Settings> settings) {
        Change change = new Change(
                imported.finish(),
                List.of(),
                List.of(),
                List.of(),
                false,
                null,
                true,
                Objects.requireNonNullElse(options.build(), true),
                Objects.requireNonNullElse(options.message(), message));
        List<String> notes = imported.notes();
        Versions.Accepted accepted = versions.submit(
                to.tenant(), to.project(), change, settings, IdempotencyKeys.of(to.idempotencyKey(), identity));
        return builds.accepted(accepted, to.limit()).thenApply(build -> new ImportView(build, notes));
    }

    private static String subfolder(ImportRequest request) {
        String given = Objects.requireNonNullElse(request.subfolder(), "")
                .replace('\\', '/')
                .replaceFirst("^\\.?(/|$)", "");
        return given.isEmpty() ? given : ProjectPaths.normalize(given);
    }

    private static String checkRef(String ref) {
        if (!Repository.isValidRefName("refs/heads/" + ref) || ref.startsWith("+")) {
            throw Refusal.invalid("ref must be the name of a branch or tag, or a commit's id.");
        }
        return ref;
    }

    @Override
    public void close() {
        lane.close();
    }
}
