package dev.pawl.activities.recipe;

import dev.pawl.core.sandbox.ShellWords;
import dev.pawl.domain.Hashes;
import dev.pawl.domain.build.BuildFailure;
import dev.pawl.domain.build.Recipe;
import dev.pawl.domain.project.Settings;
import dev.pawl.domain.version.SourceFiles;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;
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
        return of(
                files, settings, new StartDetector(files, manifest, Installer.of(files, manifest), settings).detect());
    }

    /** The same install with no server, for a version that may start none. */
    public static Recipe withNoServer(SourceFiles files, Settings settings) {
        return of(
                files,
                settings,
                new ServerStart("", "true", Recipe.DEFAULT_PORT, false, null, appFolders(files, settings)));
    }

    /** The folders of the packages beneath the root that the version's server runs. */
    static List<String> appFolders(SourceFiles files, Settings settings) {
        Manifest manifest = Manifest.read(files, Manifest.FILE);
        try {
            return new StartDetector(files, manifest, Installer.of(files, manifest), settings)
                    .detect()
                    .folders();
        } catch (BuildFailure nothingStarts) {
            return List.of();
        }
    }

    private static Recipe of(SourceFiles files, Settings settings, ServerStart start) {
        Manifest manifest = Manifest.read(files, Manifest.FILE);
        Set<String> tools = new TreeSet<>(List.of("node"));
        Map<String, Recipe.Install> installs = new TreeMap<>();
        for (String folder : installedApart(files, manifest, settings, start)) {
            Manifest.read(files, folder + Manifest.FILE);
            SourceFiles inside = new Subfolder(files, folder);
            Manifest own = Manifest.read(inside, Manifest.FILE);
            Installer installer = Installer.of(inside, own);
            Recipe.Install install = new InstallDetector(inside, own, installer, settings).detect();
            if (install != null) {
                installs.put(folder, install);
                tools.addAll(List.of("curl", "npm", installer.program()));
            }
        }
        Stream.concat(Stream.of(start.command()), Stream.ofNullable(settings.installCommand()))
                .flatMap(script -> ScriptCommand.split(script).stream())
                .map(ScriptCommand::launcher)
                .filter(KNOWN_TOOLS::contains)
                .forEach(tools::add);
        return new Recipe(
                installs.keySet().stream().allMatch(String::isEmpty) ? installs.get("") : oneAfterAnother(installs),
                ScriptParts.prelude(Installer.of(files, manifest), manifest) + start.script(),
                start.port(),
                settings.port() != null,
                start.hotReloads(),
                List.copyOf(tools),
                start.frontEnd(),
                start.folders());
    }

    /** The root, and each package that the root's install leaves out. */
    private static List<String> installedApart(SourceFiles files, Manifest root, Settings settings, ServerStart start) {
        if (start.folders().isEmpty()
                || !Objects.toString(settings.installCommand(), "").isEmpty()
                || InstallDetector.runsAnInstaller(root)) {
            return List.of("");
        }
        List<String> members = PackageWorkspaces.manifests(files, root);
        return Stream.concat(
                        Stream.of(""),
                        start.folders().stream().filter(folder -> !members.contains(folder + Manifest.FILE)))
                .toList();
    }

    /** The root goes first, since its install may clear every tree beneath it. */
    private static Recipe.Install oneAfterAnother(Map<String, Recipe.Install> installs) {
        StringBuilder script = new StringBuilder();
        StringBuilder keys = new StringBuilder();
        List<Recipe.Install> parts = new ArrayList<>();
        installs.forEach((folder, install) -> {
            script.append("(\ncd %s || exit\n%s\n) || { status=$?; echo %s; exit $status; }\n"
                    .formatted(
                            ShellWords.quote("./" + folder),
                            install.script(),
                            ShellWords.quote("pawl: failed in ./" + folder)));
            keys.append(folder).append(install.key());
            parts.add(new Recipe.Install(
                    "",
                    Hashes.sha256(folder + " " + install.key()),
                    folder + install.lockfile(),
                    Hashes.sha256(folder + install.lineage())));
        });
        Recipe.Install last = parts.removeLast();
        return new Recipe.Install(
                script.toString(),
                Hashes.sha256(keys.toString()),
                last.lockfile(),
                last.lineage(),
                installs.values().stream().map(Recipe.Install::ownScripts).collect(Collectors.joining()),
                List.copyOf(parts));
    }
}
