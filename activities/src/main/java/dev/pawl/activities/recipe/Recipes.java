package dev.pawl.activities.recipe;

import dev.pawl.domain.build.BuildFailure;
import dev.pawl.domain.build.Recipe;
import dev.pawl.domain.project.Settings;
import dev.pawl.domain.version.SourceFiles;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;

/** Detects how a version runs. It reads a handful of files, whatever the project's size. */
public final class Recipes {
    private static final Set<String> KNOWN_TOOLS = Set.of("npm", "npx", "pnpm", "yarn", "bun", "bunx", "python3");

    private Recipes() {}

    /**
     * The recipe of one version.
     *
     * @throws BuildFailure if a package.json is invalid, or nothing starts a server
     */
    public static Recipe detect(SourceFiles files, Settings settings) {
        Manifest manifest = Manifest.read(files, Manifest.FILE);
        Installer installer = Installer.of(files, manifest);
        ServerStart start = new StartDetector(files, manifest, installer, settings).detect();
        Recipe.Install install = new InstallDetector(files, manifest, installer, settings).detect();

        Set<String> tools = new TreeSet<>(List.of("node"));
        if (install != null) {
            tools.addAll(List.of("curl", "npm", installer.program()));
        }
        Stream.concat(Stream.of(start.command()), Stream.ofNullable(settings.installCommand()))
                .flatMap(script -> ScriptCommand.split(script).stream())
                .map(ScriptCommand::launcher)
                .filter(KNOWN_TOOLS::contains)
                .forEach(tools::add);
        String script = ScriptParts.prelude(installer, manifest) + start.script();
        return new Recipe(
                install, script, start.port(), settings.port() != null, start.hotReloads(), List.copyOf(tools));
    }
}
