package dev.pawl.core.imports;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.google.common.hash.Hashing;
import com.google.common.hash.HashingInputStream;
import dev.pawl.core.memory.Spool;
import dev.pawl.domain.Limits;
import dev.pawl.domain.Refusal;
import dev.pawl.domain.version.Change;
import dev.pawl.domain.version.ProjectPaths;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.io.FilenameUtils;

/** The files of an import as they come in. It leaves out what is not source, and refuses a file before reading past a limit. */
final class ImportedFiles implements AutoCloseable {
    /** In lower case, since Windows spells its own in several ways. */
    private static final Set<String> CLUTTER =
            Set.of("__macosx", ".ds_store", "thumbs.db", "ehthumbs.db", "desktop.ini", ".git");

    private static final Set<String> GENERATED = Set.of("node_modules", ".next", ".venv", "__pycache__");
    private static final Pattern ABSOLUTE = Pattern.compile("/|[A-Za-z]:/");
    private static final int MAX_LINK_HOPS = 8;
    private static final int NAMES_PER_NOTE = 5;

    /** Opens an entry's content, which is exactly as long as was declared. */
    interface Content {
        InputStream open() throws IOException;
    }

    private record Item(long position, int size, String hash, boolean executable) {}

    private final long maxBytes;
    private final Spool spool = new Spool();
    private final NavigableMap<String, Item> files = new TreeMap<>();
    private final Map<String, Optional<String>> links = new TreeMap<>();
    private final Map<String, Set<String>> remarks = new LinkedHashMap<>();
    private final List<String> notes = new ArrayList<>();
    private String root = "";
    private long bytes;

    ImportedFiles(long maxBytes) {
        this.maxBytes = maxBytes;
    }

    /** The path for an entry's name, or empty if the entry is left out. Refuses a name that escapes the root. */
    Optional<String> admit(String name) {
        Limits.check(name.length(), 4L * Limits.PATH_BYTES, "The length of a path");
        List<String> parts = Arrays.stream(name.split("/"))
                .filter(part -> !part.isEmpty() && !part.equals("."))
                .toList();
        if (ABSOLUTE.matcher(name).lookingAt() || parts.contains("..")) {
            throw new Refusal(Refusal.Code.INVALID_PATH, "The entry \"" + name + "\" could lead outside the project.");
        }
        for (String part : parts) {
            if (GENERATED.contains(part)) {
                remark("Left out, since tools make them", part);
                return Optional.empty();
            }
            // Finder keeps a folder's icon, and tar on macOS each file's attributes, in such files.
            if (CLUTTER.contains(part.toLowerCase(Locale.ROOT)) || part.equals("Icon\r") || part.startsWith("._")) {
                return Optional.empty();
            }
        }
        return parts.isEmpty() ? Optional.empty() : Optional.of(String.join("/", parts));
    }

    /** A later file of the same path replaces an earlier one. */
    void addFile(String path, long size, boolean executable, Content content) throws IOException {
        count(path, size);
        links.remove(path);
        long position = spool.size();
        try (HashingInputStream in = new HashingInputStream(Hashing.sha256(), content.open())) {
            files.put(
                    path,
                    new Item(position, (int) in.transferTo(spool), in.hash().toString(), executable));
        }
    }

    /** @param target relative to the link's folder */
    void addSymlink(String path, long size, Content target) throws IOException {
        Limits.check(size, 4L * Limits.PATH_BYTES, "The length of the link " + path);
        String text;
        try (InputStream in = target.open()) {
            text = new String(in.readAllBytes(), UTF_8);
        }
        addLink(path, text.startsWith("/") ? text : path.substring(0, path.lastIndexOf('/') + 1) + text);
    }

    /** @param target relative to the root */
    void addLink(String path, String target) {
        count(path, target.length());
        files.remove(path);
        links.put(path, Optional.ofNullable(target.contains("\0") ? null : FilenameUtils.normalize(target, true)));
    }

    /** Adds a name to the note that starts with these words. */
    void remark(String what, String name) {
        Set<String> names = remarks.computeIfAbsent(what, same -> new LinkedHashSet<>());
        if (names.size() <= NAMES_PER_NOTE) {
            names.add(name);
        }
    }

    /** Makes {@code subfolder} the root. It is looked for inside each folder that wraps all files, innermost first. */
    void unwrap(String subfolder) {
        if (files.isEmpty()) {
            return;
        }
        List<String> roots = new ArrayList<>(List.of(""));
        ProjectPaths.folders(files.firstKey()).stream()
                .map(folder -> folder + "/")
                .filter(files.lastKey()::startsWith)
                .forEach(wrapper -> roots.add(0, wrapper));
        root = roots.stream()
                .map(wrapper -> subfolder.isEmpty() ? wrapper : wrapper + subfolder + "/")
                .filter(this::holdsFiles)
                .findFirst()
                .orElseThrow(() -> noSuchFolder(subfolder));
        if (!root.isEmpty()) {
            notes.add("The folder " + root + " is the project's root.");
        }
    }

    /** Call it once, when all is added. The contents can be read until this is closed. */
    List<Change.File> finish() {
        links.keySet().stream().filter(path -> path.startsWith(root)).toList().forEach(this::copyTarget);
        List<Change.File> kept = files.entrySet().stream()
                .filter(file -> file.getKey().startsWith(root))
                .map(file -> file(file.getKey().substring(root.length()), file.getValue()))
                .toList();
        if (kept.isEmpty()) {
            throw new Refusal(Refusal.Code.INVALID_CHANGE, "There are no files to import.");
        }
        return kept;
    }

    List<String> notes() {
        return Stream.concat(
                        notes.stream(),
                        remarks.entrySet().stream().map(remark -> note(remark.getKey(), remark.getValue())))
                .toList();
    }

    static Refusal noSuchFolder(String subfolder) {
        return Refusal.invalid("There is no subfolder \"" + subfolder + "\" with files in it.");
    }

    @Override
    public void close() {
        spool.close();
    }

    private Change.File file(String path, Item item) {
        return new Change.File(
                path, item.hash(), item.size(), () -> spool.bytes(item.position(), item.size()), item.executable());
    }

    private boolean holdsFiles(String folder) {
        String first = files.ceilingKey(folder);
        return first != null && first.startsWith(folder);
    }

    /** A version holds no links. A link is only ever looked up among the imported files, never on a disk. */
    private void copyTarget(String link) {
        String path = link;
        for (int hop = 0; hop < MAX_LINK_HOPS && links.containsKey(path); hop++) {
            path = requireNonNull(links.get(path)).orElse("");
        }
        Item target = files.get(path);
        if (target == null) {
            remark("Links left out, since they lead to no imported file", link.substring(root.length()));
            return;
        }
        countBytes(target.size());
        files.put(link, target);
        remark("Links stored as copies", link.substring(root.length()));
    }

    private void count(String path, long size) {
        Limits.check(size, Limits.FILE_BYTES, "The size of " + path + " in bytes");
        Limits.check(files.size() + links.size() + 1L, Limits.FILES, "The number of files so far");
        countBytes(size);
    }

    private void countBytes(long size) {
        bytes += size;
        Limits.check(bytes, maxBytes, "The unpacked size so far in bytes");
    }

    private static String note(String what, Set<String> names) {
        return what + ": " + names.stream().limit(NAMES_PER_NOTE).collect(Collectors.joining(", "))
                + (names.size() > NAMES_PER_NOTE ? " and more." : ".");
    }
}
