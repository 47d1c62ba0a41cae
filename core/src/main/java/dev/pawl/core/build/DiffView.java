package dev.pawl.core.build;

import dev.pawl.domain.OneOf;
import java.util.List;

/** The files that differ between two versions. */
public record DiffView(int from, int to, List<File> files) {
    /**
     * One file's difference.
     *
     * @param status added, modified or deleted
     * @param binary whether either side is not UTF-8 text, or is too large to compare by line
     * @param patch in git's unified format; only the header if the file is binary
     */
    public record File(
            String path,
            @OneOf(words = {"added", "modified", "deleted"}) String status,
            boolean binary,
            String patch) {}
}
