package dev.pawl.domain.build;

import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What a spare is made from: the part of a version that other apps may have too.
 *
 * @param base a hash of the template's name and of Pawl's own programs
 * @param dependencies null for a plain spare, which has only the sidecar and the browser
 */
public record Blueprint(
        String template,
        String base,
        @Nullable Dependencies dependencies,
        @Nullable Server server) {
    /**
     * A dev server, with all that it reads as it starts.
     *
     * @param manifest the package.json to run it with
     * @param configuration the project's own files, by path
     * @param placeholder Pawl's stand-in for the app, by path
     * @param inputs a hash of each file of the configuration, and of the rest of the manifest
     */
    public record Server(
            String manifest,
            Map<String, String> configuration,
            Map<String, String> placeholder,
            Map<String, String> inputs) {}

    public Blueprint plain() {
        return new Blueprint(template, base, null, null);
    }

    public Footprint footprint() {
        return new Footprint(
                base,
                dependencies == null ? null : Footprint.Packages.of(dependencies),
                server == null ? Map.of() : server.inputs(),
                server == null ? Set.of() : server.placeholder().keySet());
    }
}
