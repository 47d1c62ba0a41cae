package dev.pawl.activities.recipe;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.pawl.domain.Hashes;
import dev.pawl.domain.build.Dependencies;
import dev.pawl.domain.project.Settings;
import dev.pawl.domain.version.SourceFiles;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** Takes a version's dependencies apart from its app, where a clean sandbox could install them with nothing else. */
public final class DependencyRules {
    private static final JsonMapper JSON = JsonMapper.shared();

    /** Their install scripts read the app's files. */
    private static final List<String> READ_THE_APP = List.of("prisma", "@prisma/client", "msw", "simple-git-hooks");

    private static final Pattern FROM_A_REGISTRY =
            Pattern.compile("(?:npm:(?:@[\\w.~-]+/)?[\\w.~-]+@?)?(?!\\.)[^:/\\\\]*");
    private static final Pattern CREDENTIALS =
            Pattern.compile("(?i)auth|token|password|certfile|keyfile|\\$|://[^/\\s]*@");
    private static final Pattern LOCAL_OR_PRIVATE = Pattern.compile(
            "[\"' @](?:file|link|portal|workspace|patch):[^\\s]|git\\+|://[^/\\s\"]*@|\"link\":\\s*true|patchedDependencies");
    private static final Pattern BUN_APP_NAME =
            Pattern.compile("(\"workspaces\":\\s*+\\{\\s*+\"\":\\s*+\\{)\\s*+\"name\":\\s*+\"[^\"]*+\",");

    private DependencyRules() {}

    /**
     * Empty for a project that must just install: one with credentials, local packages or its own install command.
     *
     * @param lockfile the one that the install would start from
     */
    public static Optional<Dependencies> of(
            SourceFiles files, Settings settings, String template, Optional<byte[]> lockfile) {
        Manifest manifest = Manifest.read(files, Manifest.FILE);
        Installer installer = Installer.of(files, manifest);
        Map<String, String> inputs = new TreeMap<>();
        InstallDetector.CONFIGS.forEach(name ->
                files.read(name).ifPresent(content -> inputs.put(name, new String(content, UTF_8))));
        boolean binaryLockfile =
                lockfile.isEmpty() && installer.ownLockfile(files).isPresent();
        if (binaryLockfile
                || installer == Installer.BERRY
                || !standsAlone(files, manifest, settings)
                || inputs.keySet().stream().anyMatch(name -> name.startsWith(".pnpmfile"))
                || inputs.values().stream().anyMatch(CREDENTIALS.asPredicate())) {
            return Optional.empty();
        }
        String family = Hashes.sha256(JSON.writeValueAsString(List.of(
                template,
                installer,
                inputs,
                InstallDetector.TREE_FIELDS.stream().map(manifest.json()::get).toList())));
        inputs.put(Manifest.FILE, manifest.canonical(InstallDetector.TREE_FIELDS));
        Dependencies unlocked = new Dependencies(
                template,
                inputs,
                installer.writtenLockfile(files),
                keyOf(family, inputs),
                family,
                manifest.dependencies(),
                Set.of());
        return lockfile.isEmpty()
                ? Optional.of(unlocked).filter(DependencyRules::isShareable)
                : lockedBy(unlocked, lockfile.get());
    }

    /** The same dependencies under a lockfile. Empty if it cannot be read, or names what a spare must not hold. */
    public static Optional<Dependencies> lockedBy(Dependencies dependencies, byte[] lockfile) {
        Map<String, String> inputs = new TreeMap<>(dependencies.files());
        Set<String> packages = new HashSet<>();
        if (dependencies.lockfile().endsWith(".json")) {
            try {
                JsonNode json = JSON.readTree(lockfile);
                Stream.of(json, json.at("/packages/"))
                        .filter(JsonNode::isObject)
                        .forEach(app -> app.asObject()
                                .remove(List.of("name", "version", "license", "bin", "hasInstallScript")));
                json.path("packages")
                        .forEachEntry((path, entry) ->
                                packages.add(path + "@" + entry.path("version").asString("") + " "
                                        + entry.path("integrity")
                                                .asString(entry.path("resolved").asString(""))));
                packages.removeIf(entry -> entry.startsWith("@"));
                inputs.put(dependencies.lockfile(), json.toString());
            } catch (JacksonException e) {
                return Optional.empty();
            }
        } else {
            inputs.put(
                    dependencies.lockfile(),
                    BUN_APP_NAME.matcher(new String(lockfile, UTF_8)).replaceFirst("$1"));
        }
        return Optional.of(new Dependencies(
                        dependencies.template(),
                        inputs,
                        dependencies.lockfile(),
                        keyOf(dependencies.family(), inputs),
                        dependencies.family(),
                        dependencies.direct(),
                        packages))
                .filter(DependencyRules::isShareable);
    }

    /** Whether the app has install scripts of its own, which a spare has not run. */
    public static boolean hasOwnScripts(SourceFiles files) {
        return InstallDetector.hasOwnScripts(Manifest.read(files, Manifest.FILE));
    }

    /** A package.json with only these of its dependencies, and all else as it was. */
    public static String withOnly(String manifest, Map<String, String> wanted) {
        return Manifest.read(new FilesInMemory(Map.of(Manifest.FILE, manifest)), Manifest.FILE)
                .withOnly(wanted);
    }

    private static boolean standsAlone(SourceFiles files, Manifest manifest, Settings settings) {
        return (settings.installCommand() == null || settings.installCommand().isEmpty())
                && settings.env().keySet().stream().noneMatch(InstallDetector.INSTALLER_ENV.asMatchPredicate())
                && !manifest.dependencies().isEmpty()
                && manifest.specifiers().allMatch(FROM_A_REGISTRY.asMatchPredicate())
                && READ_THE_APP.stream().noneMatch(manifest::dependsOn)
                && PackageWorkspaces.manifests(files, manifest).isEmpty()
                && files.beneath("patches").isEmpty()
                && Recipes.appFolders(files, settings).isEmpty();
    }

    private static boolean isShareable(Dependencies dependencies) {
        return dependencies.files().values().stream().noneMatch(LOCAL_OR_PRIVATE.asPredicate());
    }

    private static String keyOf(String family, Map<String, String> inputs) {
        return Hashes.sha256(family + JSON.writeValueAsString(inputs));
    }
}
