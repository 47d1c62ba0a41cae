package dev.pawl.cli;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** Reads the files of a folder that belong to its project. */
public final class SourceFolder {
    static final long MAX_BYTES = 64L << 20;

    private static final Set<String> NEVER_SENT = Set.of(".git", "node_modules", ".pawl");

    /** A file as the API takes it. Jackson writes the bytes in base64, which keeps every file exact. */
    public record SourceFile(String path, byte[] content, String encoding, boolean executable) {}

    private final Path root;
    private final Path pawlHome;
    private final Consumer<String> notes;
    private final List<SourceFile> files = new ArrayList<>();
    private long bytes;

    private SourceFolder(Path root, Path pawlHome, Consumer<String> notes) {
        this.root = root;
        this.pawlHome = pawlHome;
        this.notes = notes;
    }

    /**
     * Returns the files in order of their names.
     *
     * @param pawlHome holds keys, so it is left out under any name
     * @param notes hears of each skipped file that the user may have expected to be sent
     */
    public static List<SourceFile> read(Path folder, Path pawlHome, Consumer<String> notes) {
        try {
            Path root = folder.toRealPath();
            var source = new SourceFolder(root, Files.exists(pawlHome) ? pawlHome.toRealPath() : pawlHome, notes);
            source.addFolder(root, IgnoreRules.forRoot(root));
            return source.files;
        } catch (IOException e) {
            throw new CliException(
                    "Cannot read " + e.getMessage() + " (" + e.getClass().getSimpleName() + ").", e);
        }
    }

    private void addFolder(Path folder, IgnoreRules rules) throws IOException {
        List<Path> entries;
        try (Stream<Path> listing = Files.list(folder)) {
            entries = listing.sorted().toList();
        }
        for (Path entry : entries) {
            addEntry(entry, rules);
        }
    }

    private void addEntry(Path entry, IgnoreRules rules) throws IOException {
        String name = entry.getFileName().toString();
        if (NEVER_SENT.contains(name) || entry.equals(pawlHome)) {
            return;
        }
        String path = IgnoreRules.slashed(root.relativize(entry));
        var attributes = Files.readAttributes(entry, BasicFileAttributes.class, NOFOLLOW_LINKS);
        if (rules.ignores(entry, attributes.isDirectory())) {
            if (!attributes.isDirectory() && (name.equals(".env") || name.startsWith(".env."))) {
                notes.accept("Skipped " + path
                        + ", which .gitignore names. Put its variables in the project's env setting.");
            }
        } else if (attributes.isDirectory()) {
            addFolder(entry, rules.enter(entry));
        } else if (attributes.isRegularFile()) {
            addFile(entry, path, attributes.size());
        } else {
            notes.accept("Skipped " + path + ", which is "
                    + (attributes.isSymbolicLink() ? "a symlink." : "not a plain file."));
        }
    }

    private void addFile(Path file, String path, long size) throws IOException {
        bytes += size;
        if (bytes > MAX_BYTES) {
            throw new CliException("The folder passes " + (MAX_BYTES >> 20) + " MiB at " + path
                    + ". Name what the app does not need in .gitignore.");
        }
        files.add(new SourceFile(path, Files.readAllBytes(file), "base64", Files.isExecutable(file)));
    }
}
