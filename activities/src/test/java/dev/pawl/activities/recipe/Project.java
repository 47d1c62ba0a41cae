package dev.pawl.activities.recipe;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.pawl.domain.Hashes;
import dev.pawl.domain.build.Recipe;
import dev.pawl.domain.project.Settings;
import dev.pawl.domain.version.SourceFiles;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** A version's files in memory. */
public record Project(Map<String, String> files) implements SourceFiles {
    public static final Project EMPTY = new Project(Map.of());

    /** A project whose package.json has these fields, written with single quotes. */
    public static Project of(String fields) {
        return EMPTY.withManifest("package.json", fields);
    }

    public Project withManifest(String path, String fields) {
        return with(path, "{" + fields.replace('\'', '"') + "}");
    }

    public Project with(String path, String content) {
        Map<String, String> changed = new TreeMap<>(files);
        changed.put(path, content);
        return new Project(changed);
    }

    public Recipe recipe() {
        return Recipes.detect(this, Settings.DEFAULTS);
    }

    @Override
    public Optional<String> hash(String path) {
        return read(path).map(Hashes::sha256);
    }

    @Override
    public Optional<byte[]> read(String path) {
        return Optional.ofNullable(files.get(path)).map(content -> content.getBytes(UTF_8));
    }

    @Override
    public List<String> paths() {
        return files.keySet().stream().sorted().toList();
    }

    @Override
    public List<String> named(String fileName) {
        return files.keySet().stream()
                .filter(path -> ("/" + path).endsWith("/" + fileName))
                .toList();
    }

    @Override
    public List<String> beneath(String folder) {
        return files.keySet().stream()
                .filter(path -> path.startsWith(folder + "/"))
                .toList();
    }
}
