package dev.pawl.activities.recipe;

import dev.pawl.domain.version.SourceFiles;
import java.util.List;
import java.util.Optional;

/** A folder's files, as if it were the project's root. Its path ends in a slash. */
record Subfolder(SourceFiles all, String folder) implements SourceFiles {
    @Override
    public Optional<String> hash(String path) {
        return all.hash(folder + path);
    }

    @Override
    public Optional<byte[]> read(String path) {
        return all.read(folder + path);
    }

    @Override
    public List<String> paths() {
        return within(all.paths());
    }

    @Override
    public List<String> named(String fileName) {
        return within(all.named(fileName));
    }

    @Override
    public List<String> beneath(String inner) {
        return within(all.beneath(folder + inner));
    }

    private List<String> within(List<String> paths) {
        return paths.stream()
                .filter(path -> path.startsWith(folder))
                .map(path -> path.substring(folder.length()))
                .toList();
    }
}
