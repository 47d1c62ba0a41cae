package dev.pawl.domain.version;

import dev.pawl.domain.Hashes;
import dev.pawl.domain.Limits;
import dev.pawl.domain.Refusal;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * What a caller asks to change. It cannot be made with a bad path or past a limit.
 *
 * @param delete files or whole folders; one that does not exist is no fault
 * @param onLive whether to start from the live version, which drops broken work, instead of head
 * @param baseVersion the version that the caller last saw
 * @param replace whether {@code files} is the whole tree
 * @param build false only stores the version
 */
public record Change(
        List<File> files,
        List<String> delete,
        List<String> addPackages,
        List<String> removePackages,
        boolean onLive,
        @Nullable Integer baseVersion,
        boolean replace,
        boolean build,
        @Nullable String message) {

    /**
     * A file to write. A null {@code executable} keeps the mode that the file has.
     *
     * @param source gives the content when it is stored, so that it need not be in memory until then
     */
    public record File(
            String path,
            String hash,
            long size,
            Supplier<byte[]> source,
            @Nullable Boolean executable) {
        public File {
            path = ProjectPaths.normalize(path);
            Limits.check(size, Limits.FILE_BYTES, "The size of " + path + " in bytes");
        }

        public File(String path, byte[] content, @Nullable Boolean executable) {
            this(path, Hashes.sha256(content), content.length, () -> content, executable);
        }

        public byte[] content() {
            return source.get();
        }
    }

    public Change {
        Limits.check(files.size(), Limits.FILES, "The number of files");
        Limits.check(delete.size(), Limits.FILES, "The number of paths to delete");
        files = List.copyOf(files);
        delete = delete.stream().map(ProjectPaths::normalize).toList();
        Set<String> written = new HashSet<>();
        for (File file : files) {
            if (!written.add(file.path())) {
                throw invalid("The path \"" + file.path() + "\" is in files twice.");
            }
        }
        for (String path : delete) {
            if (written.contains(path)) {
                throw invalid("The path \"" + path + "\" is in both files and delete.");
            }
        }
        if (replace && files.isEmpty()) {
            throw invalid("replace with no files would delete every file.");
        }
        if (message != null) {
            Limits.check(message.length(), Limits.MESSAGE_CHARS, "The length of message");
            if (message.indexOf(0) >= 0) {
                throw invalid("message has a NUL character.");
            }
        }
    }

    /** Writes these files on top of head, and builds. */
    public static Change of(List<File> files, @Nullable String message) {
        return new Change(files, List.of(), List.of(), List.of(), false, null, false, true, message);
    }

    private static Refusal invalid(String message) {
        return new Refusal(Refusal.Code.INVALID_CHANGE, message);
    }
}
