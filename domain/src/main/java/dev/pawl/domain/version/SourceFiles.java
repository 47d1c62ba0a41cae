package dev.pawl.domain.version;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.function.BiConsumer;

/** One version's files, read on demand, so that a question about a few costs the same in a project of any size. */
public interface SourceFiles {
    /** The SHA-256 of a file's content, if the file exists. */
    Optional<String> hash(String path);

    Optional<byte[]> read(String path);

    default Optional<String> text(String path) {
        return read(path).map(content -> new String(content, UTF_8));
    }

    /** The sorted paths of all files. Unlike the other questions, its cost grows with the project. */
    List<String> paths();

    /** Hands over each of these files that exists. */
    default void readEach(Collection<String> paths, BiConsumer<String, byte[]> reader) {
        paths.forEach(path -> read(path).ifPresent(content -> reader.accept(path, content)));
    }

    /** The sorted paths of the files with this name, in any folder. */
    List<String> named(String fileName);

    default List<String> namedAnyOf(List<String> fileNames) {
        return fileNames.stream().flatMap(name -> named(name).stream()).sorted().toList();
    }

    /** The sorted paths of all files beneath a folder, which is given without a final slash. */
    List<String> beneath(String folder);
}
