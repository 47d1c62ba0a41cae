package dev.pawl.store.version;

import dev.pawl.domain.project.ProjectRef;
import dev.pawl.domain.version.FileEntry;
import dev.pawl.domain.version.SecretFiles;
import dev.pawl.domain.version.SourceFiles;
import dev.pawl.store.database.Database;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One version's files, for one thread. Each question is an indexed query, until {@link #all} has loaded them. */
public final class Tree implements SourceFiles {
    /** The condition of the index that has every secret file. */
    public static final String HIDDEN = "substr(name, 1, 1) = '.'";

    private static final int ASKED_SINGLY = 20;

    private final Database database;
    private final Blobs blobs;
    private final ProjectRef project;
    private final int version;
    private @Nullable SortedMap<String, FileEntry> loaded;

    Tree(Database database, Blobs blobs, ProjectRef project, int version) {
        this.database = database;
        this.blobs = blobs;
        this.project = project;
        this.version = version;
    }

    public SortedMap<String, FileEntry> all() {
        if (loaded == null) {
            loaded = Collections.unmodifiableSortedMap(select("size >= 0"));
        }
        return loaded;
    }

    public Optional<FileEntry> entry(String path) {
        return Optional.ofNullable((loaded == null ? select("path = ?", path) : loaded).get(path));
    }

    @Override
    public Optional<String> hash(String path) {
        return entry(path).map(FileEntry::hash);
    }

    @Override
    public Optional<byte[]> read(String path) {
        return hash(path).flatMap(hash -> blobs.get(project.tenant(), hash));
    }

    @Override
    public List<String> paths() {
        return List.copyOf(all().keySet());
    }

    @Override
    public void readEach(Collection<String> paths, BiConsumer<String, byte[]> reader) {
        if (paths.size() > ASKED_SINGLY) {
            all();
        }
        Map<String, FileEntry> entries = new TreeMap<>();
        paths.forEach(path -> entry(path).ifPresent(entry -> entries.put(path, entry)));
        blobs.readEach(project.tenant(), entries, reader);
    }

    @Override
    public List<String> named(String fileName) {
        return List.copyOf(select("name <> '' and name = ?", fileName).keySet());
    }

    @Override
    public List<String> namedAnyOf(List<String> fileNames) {
        String marks = String.join(", ", Collections.nCopies(fileNames.size(), "?"));
        return List.copyOf(select("name <> '' and name in (" + marks + ")", fileNames.toArray())
                .keySet());
    }

    public SortedMap<String, FileEntry> secretFiles() {
        SortedMap<String, FileEntry> files = select(HIDDEN);
        files.keySet().removeIf(path -> !SecretFiles.mayHoldSecrets(path));
        return files;
    }

    @Override
    public List<String> beneath(String folder) {
        if (loaded != null) {
            return List.copyOf(beneath(loaded, folder));
        }
        return List.copyOf(
                select("path >= ? and path < ?", folder + "/", pastLast(folder)).keySet());
    }

    static Set<String> beneath(SortedMap<String, ?> files, String folder) {
        return files.subMap(folder + "/", pastLast(folder)).keySet();
    }

    private static String pastLast(String folder) {
        return folder + (char) ('/' + 1);
    }

    /** A condition that is always true picks an index: see the schema. */
    private SortedMap<String, FileEntry> select(String condition, Object... values) {
        String sql =
                "select path, hash, size, executable from files where project = ? and from_version <= ? and until_version > ? and "
                        + condition;
        Object[] arguments = Stream.concat(Stream.of(project.id(), version, version), Arrays.stream(values))
                .toArray();
        SortedMap<String, FileEntry> files = new TreeMap<>();
        database.read(handle -> handle.select(sql, arguments)
                        .map((row, context) -> Map.entry(row.getString("path"), entry(row)))
                        .list())
                .forEach(file -> files.put(file.getKey(), file.getValue()));
        return files;
    }

    static FileEntry entry(ResultSet row) throws SQLException {
        return new FileEntry(row.getString("hash"), row.getLong("size"), row.getBoolean("executable"));
    }
}
