package dev.pawl.activities.recipe;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.pawl.domain.Hashes;
import dev.pawl.domain.version.SourceFiles;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** A few text files, by path. */
public record FilesInMemory(Map<String, String> files) implements SourceFiles {
    @Override
    public Optional<String> hash(String path) {
        return read(path).map(Hashes::sha256);
    }

    @Override
    public Optional<byte[]> read(String path) {
        return Optional.ofNullable(files.get(path)).map(text -> text.getBytes(UTF_8));
    }

    @Override
    public List<String> paths() {
        return files.keySet().stream().sorted().toList();
    }

    @Override
    public List<String> named(String fileName) {
        return paths().stream()
                .filter(path -> ("/" + path).endsWith("/" + fileName))
                .toList();
    }

    @Override
    public List<String> beneath(String folder) {
        return paths().stream().filter(path -> path.startsWith(folder + "/")).toList();
    }
}
