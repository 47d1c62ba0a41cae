package dev.pawl.domain.version;

import java.util.List;
import java.util.Optional;

/** One version's files, read on demand, so that a question about a few costs the same in a project of any size. */
public interface SourceFiles {
    /** The SHA-256 of a file's content, if the file exists. */
    Optional<String> hash(String path);

    Optional<byte[]> read(String path);

    /** The sorted paths of the files with this name, in any folder. */
    List<String> named(String fileName);

    /** The sorted paths of all files beneath a folder, which is given without a final slash. */
    List<String> beneath(String folder);
}
