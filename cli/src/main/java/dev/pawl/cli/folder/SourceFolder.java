package dev.pawl.cli.folder;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import dev.pawl.cli.CliException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The files of a folder that belong to its project. A scan reads only those that changed since the one before. */
public final class SourceFolder {
    private static final int MAX_FILES = 50_000;
    private static final int MAX_FILE_BYTES = 32 << 20;
    private static final long MAX_BYTES = 512L << 20;
    /** Some file systems keep time this coarsely, so a newer file can change again and keep its stamp. */
    private static final Duration CLOCK_STEP = Duration.ofSeconds(2);

    private static final Set<String> NEVER_SENT = Set.of(".git", "node_modules", ".pawl", ".DS_Store");
    /** Swap files, locks and backups of Vim, Emacs, JetBrains' editors, GNOME's and Chromium. */
    private static final Pattern EDITORS_OWN = Pattern.compile(
            "\\..+\\.sw[g-px]|\\.#.+|#.+#|\\.goutputstream-.+|.+(~|___jb_tmp___|___jb_old___|\\.crswap)");

    private record Stamp(
            long size, FileTime modified, @Nullable Object inode) {}

    private record Hashed(Stamp stamp, String sha256, boolean isOwnOutput) {}

    private final Path root;
    private final Path pawlHome;
    private final Consumer<String> notes;
    private final Predicate<byte[]> ownOutput;
    private final Set<String> noted = new HashSet<>();
    private Map<String, Hashed> hashes = Map.of();

    /**
     * @param pawlHome holds keys, so it is left out under any name
     * @param notes hears once of each skipped file that the user may have expected to be sent
     */
    public SourceFolder(Path folder, Path pawlHome, Consumer<String> notes) {
        this(folder, pawlHome, notes, content -> false);
    }

    public SourceFolder(Path folder, Path pawlHome, Consumer<String> notes, Predicate<byte[]> ownOutput) {
        this.ownOutput = ownOutput;
        try {
            this.root = folder.toRealPath();
            this.pawlHome = Files.exists(pawlHome)
                    ? pawlHome.toRealPath()
                    : pawlHome.toAbsolutePath().normalize();
        } catch (IOException e) {
            throw unreadable(e);
        }
        this.notes = notes;
    }

    public Path root() {
        return root;
    }

    /** The files' paths, in order. */
    public List<String> paths() {
        return List.copyOf(scan().keySet());
    }

    public byte[] read(String path) {
        try {
            byte[] content = content(root.resolve(path));
            if (ownOutput.test(content)) {
                throw new CliException(path + " changed while it was being sent.");
            }
            return content;
        } catch (IOException e) {
            throw unreadable(e);
        }
    }

    public SortedMap<String, FileFingerprint> scan() {
        return scan(folder -> {});
    }

    /** {@code entering} hears of each folder before it is listed. */
    SortedMap<String, FileFingerprint> scan(Consumer<Path> entering) {
        var scan = new Scan(entering);
        try {
            scan.addFolder(root, "", IgnoreRules.forRoot(root));
        } catch (IOException e) {
            throw unreadable(e);
        }
        if (scan.files.isEmpty()) {
            throw new CliException(root + " has no files to build.");
        }
        hashes = scan.settled;
        return scan.files;
    }

    private static byte[] content(Path file) throws IOException {
        try (InputStream in = Files.newInputStream(file, NOFOLLOW_LINKS)) {
            return in.readAllBytes();
        }
    }

    private static CliException unreadable(IOException e) {
        return new CliException(
                "Cannot read " + e.getMessage() + " (" + e.getClass().getSimpleName() + ").", e);
    }

    private void note(String message) {
        if (noted.add(message)) {
            notes.accept(message);
        }
    }

    private final class Scan {
        private final Consumer<Path> entering;
        private final FileTime settledBefore = FileTime.from(Instant.now().minus(CLOCK_STEP));
        private final SortedMap<String, FileFingerprint> files = new TreeMap<>();
        private final Map<String, Hashed> settled = new HashMap<>();
        private long bytes;

        Scan(Consumer<Path> entering) {
            this.entering = entering;
        }

        void addFolder(Path folder, String prefix, IgnoreRules rules) throws IOException {
            entering.accept(folder);
            List<Path> entries;
            try (Stream<Path> listing = Files.list(folder)) {
                entries = listing.sorted().toList();
            }
            for (Path entry : entries) {
                try {
                    addEntry(entry, prefix, rules);
                } catch (NoSuchFileException gone) {
                    // It was removed after the folder was listed.
                }
            }
        }

        private void addEntry(Path entry, String prefix, IgnoreRules rules) throws IOException {
            String name = entry.getFileName().toString();
            if (NEVER_SENT.contains(name) || entry.equals(pawlHome)) {
                return;
            }
            String path = prefix + name;
            var attributes = Files.readAttributes(entry, BasicFileAttributes.class, NOFOLLOW_LINKS);
            if (!attributes.isDirectory() && EDITORS_OWN.matcher(name).matches()) {
                return;
            }
            if (rules.ignores(entry, attributes.isDirectory())) {
                if (!attributes.isDirectory() && (name.equals(".env") || name.startsWith(".env."))) {
                    note("Skipped " + path
                            + ", which .gitignore names. Put its variables in the project's env setting.");
                }
            } else if (attributes.isDirectory()) {
                addFolder(entry, path + "/", rules.enter(entry));
            } else if (attributes.isRegularFile()) {
                addFile(entry, path, attributes);
            } else {
                note("Skipped " + path + ", which is "
                        + (attributes.isSymbolicLink() ? "a symlink." : "not a plain file."));
            }
        }

        private void addFile(Path file, String path, BasicFileAttributes attributes) throws IOException {
            bytes += attributes.size();
            refuseIf(attributes.size() > MAX_FILE_BYTES, "A file passes " + (MAX_FILE_BYTES >> 20) + " MiB", path);
            refuseIf(bytes > MAX_BYTES, "The folder passes " + (MAX_BYTES >> 20) + " MiB", path);
            refuseIf(files.size() == MAX_FILES, "The folder passes " + MAX_FILES + " files", path);

            var stamp = new Stamp(attributes.size(), attributes.lastModifiedTime(), attributes.fileKey());
            Hashed hashed = hashes.get(path);
            if (hashed == null || !hashed.stamp().equals(stamp)) {
                byte[] content = content(file);
                hashed = new Hashed(stamp, FileFingerprint.sha256(content), ownOutput.test(content));
            }
            if (stamp.modified().compareTo(settledBefore) < 0) {
                settled.put(path, hashed);
            }
            if (hashed.isOwnOutput()) {
                note("Skipped " + path + ", which holds the API key or Pawl's own output.");
            } else {
                files.put(path, new FileFingerprint(hashed.sha256(), Files.isExecutable(file)));
            }
        }

        private static void refuseIf(boolean passed, String limit, String path) {
            if (passed) {
                throw new CliException(limit + " at " + path + ". Name what the app does not need in .gitignore.");
            }
        }
    }
}
