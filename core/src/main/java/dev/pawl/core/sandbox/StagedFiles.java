package dev.pawl.core.sandbox;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardOpenOption.DELETE_ON_CLOSE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import dev.pawl.domain.Hashes;
import dev.pawl.domain.build.Recipe;
import dev.pawl.domain.version.FileEntry;
import dev.pawl.domain.version.ProjectPaths;
import dev.pawl.e2b.client.Upload;
import java.io.BufferedOutputStream;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.channels.Channels;
import java.nio.channels.SeekableByteChannel;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import java.util.zip.Deflater;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveOutputStream;
import org.apache.commons.compress.compressors.gzip.GzipCompressorOutputStream;
import org.apache.commons.compress.compressors.gzip.GzipParameters;
import org.apache.commons.io.output.CloseShieldOutputStream;
import org.jspecify.annotations.Nullable;

/**
 * All that one write sends to a sandbox. The files go as an archive, since an upload cannot set a mode. Variables and
 * commands go as files, since E2B logs a command's arguments.
 */
public final class StagedFiles implements AutoCloseable {
    private final SeekableByteChannel archive;
    private final TarArchiveOutputStream tar;
    private final Set<String> written = new TreeSet<>();
    private final Set<String> deleted = new TreeSet<>();
    private final StringBuilder sources = new StringBuilder();
    private final Map<String, String> scripts = new HashMap<>();

    public StagedFiles() throws IOException {
        // The file loses its name at once, so a killed worker leaves no copy of the source behind.
        archive = Files.newByteChannel(Files.createTempFile("pawl-stage", ".tgz"), READ, WRITE, DELETE_ON_CLOSE);
        OutputStream out = CloseShieldOutputStream.wrap(Channels.newOutputStream(archive));
        GzipParameters fast = new GzipParameters();
        fast.setCompressionLevel(Deflater.BEST_SPEED);
        tar = new TarArchiveOutputStream(
                new GzipCompressorOutputStream(new BufferedOutputStream(out), fast), UTF_8.name());
        tar.setLongFileMode(TarArchiveOutputStream.LONGFILE_GNU);
    }

    /** A later write of the same path wins. */
    public void write(String path, byte[] content, boolean executable) {
        write(
                path,
                new FileEntry(Hashes.sha256(content), content.length, executable),
                new ByteArrayInputStream(content));
    }

    public void write(String path, FileEntry file, InputStream content) {
        TarArchiveEntry entry = new TarArchiveEntry(path);
        entry.setSize(file.size());
        entry.setMode(file.executable() ? 0755 : 0644);
        try {
            tar.putArchiveEntry(entry);
            content.transferTo(tar);
            tar.closeArchiveEntry();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        ProjectPaths.folders(path).forEach(folder -> written.add(folder + "/"));
        written.add(path);
        note(path, file);
    }

    /** Deletes come before writes. */
    public void delete(String path) {
        deleted.add(path);
        note(path, null);
    }

    /** Tells the sandbox what the version has at a path, so that it knows source from data. */
    public void note(String path, @Nullable FileEntry file) {
        sources.append(record(path, file));
    }

    public static String record(String path, @Nullable FileEntry file) {
        return (file == null ? " 0" : file.hash() + " " + file.size()) + " " + path + '\0';
    }

    /** A file that has changed since the last status either refuses the whole write, or is copied to the artifacts. */
    public void guardEdits(boolean refuse) {
        scripts.put("edits", refuse ? "refuse" : "copy");
    }

    /** These files are a spare's placeholder, which a project's first write removes. */
    public void markPlaceholder(Collection<String> paths) {
        scripts.put("placeholder", forXargs(paths.stream()));
    }

    /** The dependencies that the sandbox has are those of this install. */
    public void markInstalled(Recipe.Install install) {
        scripts.put("installed", install.key() + "\n");
    }

    public void launchWith(Map<String, String> env, String installScript, String serverScript) {
        scripts.put(
                "env",
                env.entrySet().stream()
                        .map(variable ->
                                "export " + variable.getKey() + "=" + ShellWords.quote(variable.getValue()) + "\n")
                        .collect(Collectors.joining()));
        scripts.put("install.sh", installScript);
        scripts.put("server.sh", serverScript);
    }

    List<Upload> uploads(String folder) {
        try {
            tar.close();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        // Innermost first, so that a folder that held only empty folders goes too.
        Set<String> emptied = new TreeSet<>(Comparator.reverseOrder());
        deleted.forEach(path -> emptied.addAll(ProjectPaths.folders(path)));

        List<Upload> uploads = new ArrayList<>();
        uploads.add(Upload.of(folder + "/files.tgz", archive));
        uploads.add(Upload.of(folder + "/writes", forXargs(written.stream())));
        uploads.add(Upload.of(folder + "/sources", sources.toString()));
        if (!deleted.isEmpty()) {
            uploads.add(Upload.of(folder + "/deletes", forXargs(deleted.stream())));
            uploads.add(Upload.of(folder + "/folders", forXargs(emptied.stream())));
        }
        scripts.forEach((name, script) -> uploads.add(Upload.of(folder + "/" + name, script)));
        return uploads;
    }

    private static String forXargs(Stream<String> paths) {
        return paths.map(path -> path + '\0').collect(Collectors.joining());
    }

    @Override
    public void close() throws IOException {
        try (archive) {
            tar.close();
        }
    }
}
