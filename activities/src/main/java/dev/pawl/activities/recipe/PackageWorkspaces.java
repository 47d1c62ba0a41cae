package dev.pawl.activities.recipe;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.pawl.domain.build.BuildFailure;
import dev.pawl.domain.version.SourceFiles;
import java.util.List;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** Finds the packages of a monorepo. When in doubt it counts one too many, which at worst costs an install. */
final class PackageWorkspaces {
    private PackageWorkspaces() {}

    /** The paths of the members' package.json files. */
    static List<String> manifests(SourceFiles files, Manifest root) {
        JsonNode declared = root.json().path("workspaces");
        List<String> prefixes = Stream.concat(
                        (declared.isObject() ? declared.path("packages") : declared)
                                .valueStream()
                                .flatMap(glob -> glob.stringValueOpt().stream()),
                        files.read("pnpm-workspace.yaml").stream().flatMap(yaml -> listItems(new String(yaml, UTF_8))))
                .filter(glob -> !glob.startsWith("!"))
                .map(glob -> glob.replaceFirst("^\\.(?:/|$)", "").split("[*?{\\[(]", 2)[0])
                .distinct()
                .toList();
        if (prefixes.isEmpty()) {
            return List.of();
        }
        return files.named(Manifest.FILE).stream()
                .filter(path -> !path.equals(Manifest.FILE) && prefixes.stream().anyMatch(path::startsWith))
                .toList();
    }

    /** One that cannot be read may be a template or a fixture. If an installer reads it, its log names the fault. */
    static List<Manifest> readable(SourceFiles files, List<String> paths) {
        return paths.stream()
                .<Manifest>mapMulti((path, keep) -> {
                    try {
                        keep.accept(Manifest.read(files, path));
                    } catch (BuildFailure _) {
                        // Left out.
                    }
                })
                .toList();
    }

    private static Stream<String> listItems(String yaml) {
        return yaml.lines()
                .map(String::strip)
                .flatMap(line ->
                        line.startsWith("- ") ? Stream.of(line.substring(2).split(" #", 2)[0]) : inlineItems(line))
                .map(item -> item.replace("\"", "").replace("'", "").strip());
    }

    private static Stream<String> inlineItems(String line) {
        int open = line.indexOf('[');
        return open >= 0 && line.contains("packages:")
                ? Stream.of(line.substring(open + 1).replace("]", "").split(","))
                : Stream.empty();
    }
}
